#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// The options of clBuildProgram. They are no shell words: a single quote stays, as in -DSEPARATOR=','.
namespace clcheck {

struct BuildOption {
    std::string flag;      ///< "-D", "-U" or "-I", or all of any other option.
    std::string value;     ///< What follows one of those three, without the double quotes that group it.
    std::string spelling;  ///< As it was written.

    /// Drivers disagree on quotes and backslashes, so only the driver knows the value of such a definition.
    [[nodiscard]] bool isQuotedDefinition() const;
    /// Whether it is one of those for floating point that the linker takes too.
    [[nodiscard]] bool changesArithmetic() const;
    /// Of a definition: the macro's name, with its parameters if it has any.
    [[nodiscard]] std::string macroHead() const { return value.substr(0, value.find('=')); }
    [[nodiscard]] std::string macroName() const { return value.substr(0, value.find_first_of("(=")); }
};

std::vector<BuildOption> splitBuildOptions(std::string_view options);

/// The last -cl-std option, which is the one that counts, or nothing.
std::string languageOption(std::string_view options);

/// The options with the folder of each -I replaced. Everything else stays as it was written.
std::string replaceIncludeFolders(std::string_view options,
                                  const std::function<std::filesystem::path(const std::filesystem::path&)>& replace);

/// "-I folder", in quotes if it needs them.
std::string includeOption(const std::filesystem::path& folder);

}  // namespace clcheck
