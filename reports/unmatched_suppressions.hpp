#pragma once

#include <span>

#include "core/results/result.hpp"
#include "diagnose/suppress/suppression.hpp"

namespace clcheck {

/// Lines that name the entries which have silenced nothing, apart from those that the runs could not try.
/// `entries` are the ones that the runs were given, in that order.
std::vector<std::string> unmatchedSuppressionsInWords(std::span<const RunResult> runs,
                                                      const std::vector<Suppression>& entries);

}  // namespace clcheck
