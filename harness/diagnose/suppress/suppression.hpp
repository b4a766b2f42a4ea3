#pragma once

#include <optional>
#include <string>

#include "core/results/selector.hpp"

namespace clcheck {

/// Matches the findings that agree with every field that is given.
struct Suppression {
    std::optional<Selector> kind;
    std::string kernel;  ///< A shell pattern.
    std::string file;    ///< A shell pattern for the last parts of the path.
    unsigned line = 0;

    bool operator==(const Suppression&) const = default;
};

/// A kernel that did not run, or gave a wrong answer, is never deliberate.
inline bool canBeSilenced(Kind kind) {
    return kind != Kind::Mismatch && kind != Kind::BuildError && kind != Kind::LaunchError && kind != Kind::Crash &&
           kind != Kind::Timeout;
}

}  // namespace clcheck
