#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/read/contents_patch.hpp"
#include "core/data/shape.hpp"

namespace clcheck {

struct Node;

/// Changes to a case from the command line.
struct Overrides {
    /// Expressions, or TOML values for an `argumentSetting`. Names that a variant lacks are ignored.
    std::map<std::string, std::string> params;
    std::optional<std::uint64_t> seed;
    Shape local;         ///< For every launch with that many dimensions.
    bool edges = false;  ///< Random contents become edge values.
    bool ignoreExpected = false;
    bool refill = false;                           ///< See refill.hpp.
    std::map<std::string, ContentsPatch> patches;  ///< By buffer. Names that a variant lacks are ignored.
    bool ignoresConstraints = false;               ///< Only to see what a param changes. It has no option.

    /// The options of `clcheck run` that have this effect.
    [[nodiscard]] std::vector<std::string> asOptions() const;
    /// Makes all changes but `params`, `refill` and `patches` in a variant's table.
    void applyTo(Node& variant) const;
};

/// Where it is what gives the entry of [args] its size, it stays for that alone.
void dropExpected(Node& argument);

/// The name under which --set changes the numbers that an entry of [args] spells out.
std::string argumentSetting(const std::string& name);
/// Those that a variant's table has.
std::vector<std::string> argumentSettings(Node& variant);

}  // namespace clcheck
