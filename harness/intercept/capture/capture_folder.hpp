#pragma once

#include <filesystem>
#include <string>

#include "core/protocol/program.hpp"

namespace clcheck::layer {

/// Never one that exists: other processes capture too, and an earlier capture may have been edited.
std::filesystem::path createCaptureFolder(const std::string& name);

/// Tells `exec` of a folder that holds a case.
void announceCapture(const std::filesystem::path& folder);

/// Returns the `source` and `options` lines. A case has one set of options, so those of linked units are joined.
/// `suffix` keeps the files of several programs apart.
std::string writeSources(const std::filesystem::path& folder, const ProgramSource& source, const std::string& kernel,
                         const std::string& suffix = "");

}  // namespace clcheck::layer
