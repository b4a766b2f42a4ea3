#pragma once

#include <string>
#include <vector>

#include "protocol/request.hpp"

namespace clcheck {

/// The options of clBuildProgram, sorted by who needs them.
struct CompilerOptions {
    std::vector<std::string> language;      ///< For Clang, whenever it reads this program.
    std::vector<std::string> preprocessor;  ///< For Clang, on the user's text only.
    std::vector<std::string> includeFolders;
    std::string driver;  ///< For building the checked source.
};

CompilerOptions sortOptions(const std::string& options, const DeviceTraits& device);

std::vector<std::string> withGenericPointers(std::vector<std::string> language);

}  // namespace clcheck
