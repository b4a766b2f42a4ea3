#pragma once

#include <cstdint>
#include <set>

#include "core/results/rule.hpp"

namespace clcheck {

/// Names a site in every form of its kernel: the number of its node, and its rule.
using SiteKey = std::uint64_t;

constexpr SiteKey siteKey(std::size_t node, Rule rule) {
    return node * ruleTable.size() + static_cast<std::size_t>(rule);
}

/// The checks of a launch that the host has not settled, and that are left to the device. Objects have the numbers of
/// CheckedSource.
struct Residue {
    bool isEverything = false;
    std::set<SiteKey> sites;
    std::set<unsigned> racing;  ///< The objects that may have a race.
    std::set<unsigned> mapped;  ///< The private and local objects that may be read before they are written.
    bool hasLines = false;      ///< It may reach a line that no launch is known to have reached.
    bool mayNotEnd = false;
    bool needsCells = false;  ///< No guess at who owns which bytes may take their place.

    [[nodiscard]] bool isEmpty() const { return *this == Residue{}; }
    [[nodiscard]] bool has(SiteKey site) const { return isEverything || sites.contains(site); }
    [[nodiscard]] bool mayRace(unsigned object) const { return isEverything || racing.contains(object); }
    [[nodiscard]] bool needsMap(unsigned object) const { return isEverything || mapped.contains(object); }

    /// It leaves out `mayNotEnd`, which changes no checked kernel.
    void add(const Residue& other) {
        sites.insert(other.sites.begin(), other.sites.end());
        racing.insert(other.racing.begin(), other.racing.end());
        mapped.insert(other.mapped.begin(), other.mapped.end());
        hasLines = hasLines || other.hasLines;
        needsCells = needsCells || other.needsCells;
        if (isEverything || other.isEverything) {
            *this = {.isEverything = true};
        }
    }
    bool operator==(const Residue&) const = default;
};

}  // namespace clcheck
