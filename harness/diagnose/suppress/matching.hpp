#pragma once

#include <span>

#include "diagnose/suppress/suppression.hpp"

namespace clcheck {

/// Whether the text fits the shell pattern. An empty pattern takes any.
bool matchesShellPattern(const std::string& pattern, const std::string& text);

/// The places from which a finding can be silenced.
std::vector<Location> placesOf(const Finding& finding);

/// Whether the two take only one place of an entry's count. Both must have their `code`.
bool isRepeatOf(const Finding& one, const Finding& other);

/// The names and codes that tell a finding from others of its rule at its call, with commas between them.
std::string namesIn(const Finding& finding);

/// Whether the entry agrees with the finding, leaving aside its count, macros and accesses.
bool namesSiteOf(const Suppression& entry, const Finding& finding);

/// The first piece of code that the list lacks, or has too seldom. An empty list takes any.
const std::string* firstUnlisted(const std::vector<std::string>& pieces, const std::vector<std::string>& list);

/// Fills in `silencedBy` for the open findings, with what the silenced ones have left of the entries' counts.
void applySuppressions(const std::vector<Suppression>& entries, std::span<Finding> silenced,
                       std::span<Finding* const> open);

}  // namespace clcheck
