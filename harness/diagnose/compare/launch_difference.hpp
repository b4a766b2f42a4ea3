#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "core/protocol/program.hpp"

namespace clcheck {

/// What one argument held before a launch, and after the checked and the plain kernel.
struct TwoResults {
    std::span<const std::byte> before;
    std::span<const std::byte> checked;
    std::span<const std::byte> plain;
};

enum class Agreement {
    Same,      ///< But for padding, the last bits of floats, or the order in which atomics hand out places.
    Doubtful,  ///< Rounding or order may explain it, as when a float falls on the other side of a threshold.
    Different,
};

struct LaunchDifference {
    Agreement agreement = Agreement::Same;
    std::size_t count = 0;  ///< Of the values that are far apart. The rest is about the first of them.
    std::size_t element = 0;
    std::string checked;
    std::string plain;
};

LaunchDifference compareLaunches(const TwoResults& results, const Parameter& parameter, const KernelSignature& kernel);

}  // namespace clcheck
