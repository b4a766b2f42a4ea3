#pragma once

#include <filesystem>
#include <string>

#include "intercept/session/session.hpp"

namespace clcheck {

/// The libOpenCL.so.1 to put in front of the program's own. `choice` is a file, "own", or empty for the first loader
/// on this machine that supports layers. The path is empty for "own", and when there is no such loader. Throws Error.
std::filesystem::path chooseLoader(const std::string& choice);

/// The variables that bring the layer into a program. Throws Error.
Environment layerVariables(const Session& session, const std::filesystem::path& loader, bool mayHookHeap = true);

}  // namespace clcheck
