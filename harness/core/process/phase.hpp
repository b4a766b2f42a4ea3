#pragma once

#include <algorithm>
#include <string>

#include "core/protocol/phase.hpp"

namespace clcheck {

Finding timeoutFinding(const Phase& phase);
/// `ending` says how the process ended, and `errors` is what it last wrote to standard error.
Finding crashFinding(const Phase& phase, const std::string& ending, const std::string& errors);

/// A short time limit is meant for kernels, and must not catch a compiler with cold caches.
inline double housekeepingLimit(double timeoutSeconds) {
    return std::max(timeoutSeconds, 300.0);
}

}  // namespace clcheck
