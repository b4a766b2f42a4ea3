#pragma once

#include <filesystem>

#include "core/protocol/program.hpp"

namespace clcheck {

/// Returns the `source` and `options` lines. A case has one set of options, so those of linked units are joined.
/// `suffix` keeps the files of several programs apart.
std::string writeSources(const std::filesystem::path& folder, const ProgramSource& source, const std::string& kernel,
                         const std::string& suffix = "");

}  // namespace clcheck
