#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/results/selector.hpp"

namespace clcheck {

/// Where an entry was read, which is no part of its meaning.
struct SuppressionPlace {
    std::string file;
    unsigned line = 0;

    [[nodiscard]] std::string inWords() const { return file + ":" + std::to_string(line); }
    bool operator==(const SuppressionPlace& /*other*/) const { return true; }
};

/// Matches the findings that agree with every field that is given.
struct Suppression {
    std::optional<Selector> kind;
    std::string kernel;  ///< A shell pattern.
    std::string file;    ///< A shell pattern for the last parts of the path.
    unsigned line = 0;
    std::optional<Severity> severity;
    std::string function;  ///< A shell pattern.
    std::string object;    ///< A shell pattern.
    std::string about;     ///< What `namesIn` gives.
    // These are those of a CodeSite. Spaces do not count, and `...` stands for any code.
    std::string code;
    std::string at;
    std::vector<std::string> macros;
    std::vector<std::string> accesses;
    std::string after;   ///< Only decides which places are meant when there are more than `count`.
    unsigned count = 0;  ///< How many places of one run it covers; 0 for all.
    SuppressionPlace place;

    bool operator==(const Suppression&) const = default;
};

/// A kernel that did not run, or gave a wrong answer, is never deliberate.
inline bool canBeSilenced(Kind kind) {
    return kind != Kind::Mismatch && kind != Kind::BuildError && kind != Kind::LaunchError && kind != Kind::Crash &&
           kind != Kind::Timeout;
}

}  // namespace clcheck
