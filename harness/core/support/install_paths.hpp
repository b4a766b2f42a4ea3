#pragma once

#include <filesystem>

namespace clcheck {

/// The folder that holds bin/, lib/clcheck/ and include/clcheck/: an installation or the build tree.
/// It is found from the program or library that this code is linked into, so an installation can be moved.
std::filesystem::path installPrefix();

}  // namespace clcheck
