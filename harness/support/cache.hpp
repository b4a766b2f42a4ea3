#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clcheck {

/// The folder `topic` under $CLCHECK_CACHE_DIR, $XDG_CACHE_HOME/clcheck or ~/.cache/clcheck, created if missing.
std::filesystem::path cacheDirectory(std::string_view topic);

/// 32 hexadecimal digits.
std::string contentHash(std::string_view contents);

}  // namespace clcheck
