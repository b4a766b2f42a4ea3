#pragma once

#include <optional>

#include "core/results/finding.hpp"
#include "core/results/output_comparison.hpp"
#include "engine/recording/recording.hpp"

// What to say of an output when the checks found nothing. They can miss a fault, and so a difference between two
// launches is no evidence against the driver. `output` holds the plain launch's values, and is left as it was.
namespace clcheck {

/// For two launches that differ by more than the tolerance. Says which was wrong, if the expected output tells.
std::optional<Finding> findDisagreement(const RecordedBuffer& buffer, OutputComparison& output,
                                        std::vector<std::byte> checked);

/// For a wrong output. It names the driver if the same source is right without the optimiser.
std::optional<Finding> suspectOptimiser(const RecordedBuffer& buffer, OutputComparison& output,
                                        std::vector<std::byte> unoptimised);

}  // namespace clcheck
