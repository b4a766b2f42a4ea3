#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace clcheck {

/// Reads a regular file. Throws Error, without reading, when it is larger than `limit`.
std::string readLimitedFile(const std::filesystem::path& path, std::size_t limit);

/// A case or a source file, without its byte-order mark. Throws Error.
std::string readTextFile(const std::filesystem::path& path);

/// With the dot, in lower case.
std::string extensionOf(const std::filesystem::path& path);

}  // namespace clcheck
