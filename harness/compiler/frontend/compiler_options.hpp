#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/protocol/request.hpp"

namespace clcheck {

/// The options of one unit, sorted by who needs them.
struct CompilerOptions {
    long version = 120;                     ///< Of OpenCL C.
    std::vector<std::string> language;      ///< For Clang, whenever it reads this unit.
    std::vector<std::string> preprocessor;  ///< For Clang, on the user's text only.
    std::set<std::string> macroNames;       ///< Those that `preprocessor` defines or removes.
    std::vector<std::string> includeFolders;
    std::string versionOption;  ///< For the driver, as are the next two.
    bool hasSinglePrecisionConstants = false;
    std::vector<std::string> codeGeneration;
};

CompilerOptions sortOptions(const std::string& options, const DriverMacros& macros, unsigned addressBits);

/// Whether Clang's header must see the macro: a version, an extension or a feature.
bool describesLanguage(std::string_view macro);

std::vector<std::string> withGenericPointers(std::vector<std::string> language);

}  // namespace clcheck
