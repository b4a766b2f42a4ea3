#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace clcheck::layer {

/// The options with the folder of each -I replaced. Everything else stays as it was written.
std::string replaceIncludeFolders(std::string_view options,
                                  const std::function<std::filesystem::path(const std::filesystem::path&)>& replace);

/// "-I folder", in quotes if it needs them.
std::string includeOption(const std::filesystem::path& folder);

}  // namespace clcheck::layer
