#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "case/shape.hpp"

namespace clcheck {

struct Node;

/// Changes to a case from the command line.
struct Overrides {
    std::map<std::string, std::string> params;  ///< Expressions. Names that a variant lacks are ignored.
    std::optional<std::uint64_t> seed;
    Shape local;         ///< For every launch with that many dimensions.
    bool edges = false;  ///< Random contents become edge values.
    bool ignoreExpected = false;

    /// The options of `clcheck run` that have this effect.
    [[nodiscard]] std::vector<std::string> asOptions() const;
    /// Makes all changes but those to params in a variant's table.
    void applyTo(Node& variant) const;
};

}  // namespace clcheck
