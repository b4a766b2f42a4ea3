#pragma once

#include <algorithm>
#include <string>

#include "model/finding.hpp"

namespace clcheck {

/// A step of a worker. If the worker crashes or hangs, the finding says in which.
struct Phase {
    std::string activity;     ///< Such as "the plain launch of `blur`".
    double limitSeconds = 0;  ///< 0 for a step that watches its own time.
    Location location;
    bool isChecked = false;  ///< The driver is working on instrumented code.
    std::vector<Note> hangSuspects;

    [[nodiscard]] std::string pack() const;
    static Phase unpack(const std::string& text);

    [[nodiscard]] Finding timeoutFinding() const;
    /// `ending` says how the process ended, and `errors` is what it last wrote to standard error.
    [[nodiscard]] Finding crashFinding(const std::string& ending, const std::string& errors) const;
};

/// A short time limit is meant for kernels, and must not catch a compiler with cold caches.
inline double housekeepingLimit(double timeoutSeconds) {
    return std::max(timeoutSeconds, 300.0);
}

}  // namespace clcheck
