#pragma once

#include <span>

#include "diagnose/causes/symptom.hpp"

namespace clcheck {

/// For two findings that no other explains: whether one change, or one change made in several places, fixes both.
bool isSameMistake(const Symptom& one, const Symptom& other);

/// The first one's mistake, with the objects of all that are like it.
std::string mistakeInWords(std::span<const Symptom* const> roots);

}  // namespace clcheck
