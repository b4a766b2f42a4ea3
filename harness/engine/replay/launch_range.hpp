#pragma once

#include <algorithm>

#include "cases/read/variant.hpp"
#include "core/protocol/program.hpp"
#include "driver/commands/launch.hpp"

namespace clcheck {

inline Range rangeOfLaunch(const LaunchSpec& spec, const KernelSignature& kernel) {
    Range range{.dimensions = static_cast<unsigned>(spec.global.size())};
    std::copy(spec.global.begin(), spec.global.end(), range.global.begin());
    std::copy(spec.offset.begin(), spec.offset.end(), range.offset.begin());
    if (const Shape& local = spec.local.empty() ? kernel.requiredGroupSize : spec.local; !local.empty()) {
        range.local = {1, 1, 1};
        std::copy(local.begin(), local.end(), range.local->begin());
    }
    return range;
}

}  // namespace clcheck
