#pragma once

#include <cstdint>
#include <vector>

#include "core/results/finding.hpp"
#include "core/results/output_comparison.hpp"
#include "diagnose/compare/value_grid.hpp"

namespace clcheck {

struct ValuePlace {
    std::size_t element = 0;
    std::size_t slot = 0;

    auto operator<=>(const ValuePlace&) const = default;
};

/// What a comparison saw of the values that differ.
struct Differences {
    std::uint64_t elements = 0;
    std::vector<ValuePlace> first;  ///< A few, in order.
    ValuePlace worst;
    double worstError = 0;
};

Finding mismatchFinding(const OutputComparison& output, const ValueGrid& grid, const Differences& differences,
                        const Tolerance& worstLimits);

/// Such as "53,102 of 53,760 elements of `edges` (98.8%)".
std::string shareOfElements(std::uint64_t count, std::uint64_t total, const std::string& name);

}  // namespace clcheck
