#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "diagnose/suppress/suppression.hpp"

namespace clcheck {

/// The entries of all the files. Throws Error with file, line and cause.
std::vector<Suppression> readSuppressions(const std::vector<std::filesystem::path>& files);

/// Adds the entries that the file lacks, keeping its text, and returns how many. Creates it when it is missing.
/// Entries with a count add up, so each of those is added.
std::size_t appendSuppressions(const std::filesystem::path& file, const std::vector<Suppression>& suppressions);

}  // namespace clcheck
