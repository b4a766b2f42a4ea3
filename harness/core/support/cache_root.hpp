#pragma once

#include <filesystem>

namespace clcheck {

/// The folder of the cache, which need not exist. Throws Error.
std::filesystem::path cacheRoot();

}  // namespace clcheck
