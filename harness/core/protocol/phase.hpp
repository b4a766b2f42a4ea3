#pragma once

#include <string>
#include <vector>

#include "core/results/finding.hpp"

namespace clcheck {

/// A step of a worker. If the worker crashes or hangs, the finding says in which.
struct Phase {
    std::string activity;     ///< Such as "the plain launch of `blur`".
    double limitSeconds = 0;  ///< 0 for a step that watches its own time.
    Location location;
    bool isChecked = false;  ///< The driver is working on instrumented code.
    std::vector<Note> hangSuspects;
    bool isOptional = false;   ///< It only adds to a finished result, which stands if it crashes or hangs.
    bool mayBePaused = false;  ///< It holds no lock that others wait for.
};

}  // namespace clcheck
