#include "instrument/frontend/compiler_options.hpp"

#include <fmt/core.h>

#include "support/build_options.hpp"

namespace clcheck {
namespace {

std::vector<std::string> deviceLanguage(const DeviceTraits& device) {
    std::string extensions = "-cl-ext=-all";
    for (const auto& [name, value] : device.macros) {
        if (name.starts_with("cl_") || name.starts_with("__opencl_c_")) {
            extensions += ",+" + name;
        }
    }
    const auto version = device.macros.find("__OPENCL_C_VERSION__");
    const std::int64_t number = version == device.macros.end() ? 120 : version->second;
    return {
        "-x", "cl", "-triple", device.addressBits == 32 ? "spir-unknown-unknown" : "spir64-unknown-unknown",
        fmt::format("-cl-std=CL{}.{}", number / 100, number / 10 % 10), extensions, "-fdeclare-opencl-builtins", "-w",
        // Drivers accept what only newer versions of Clang refuse.
        "-Wno-int-conversion", "-Wno-implicit-int", "-Wno-incompatible-function-pointer-types", "-ferror-limit", "20"};
}

}  // namespace

std::vector<std::string> withGenericPointers(std::vector<std::string> language) {
    // Of several versions the last one counts.
    language.insert(language.end(), {"-cl-std=CL3.0", "-cl-ext=+__opencl_c_generic_address_space"});
    return language;
}

CompilerOptions sortOptions(const std::string& options, const DeviceTraits& device) {
    CompilerOptions sorted{.language = deviceLanguage(device)};
    for (const BuildOption& option : splitBuildOptions(options)) {
        const std::string word = option.flag + option.value;
        if (word.starts_with("-I")) {
            sorted.includeFolders.push_back(word.substr(2));
        } else if (word.starts_with("-D") || word.starts_with("-U")) {
            sorted.preprocessor.push_back(word);
        } else if (word != "-Werror" && word != "-w" && word != "-cl-opt-disable" && word != "-g") {
            sorted.driver += word + " ";
        }
        if (word == "-cl-single-precision-constant" || word == "-cl-fast-relaxed-math") {
            sorted.language.push_back(word);
        }
    }
    sorted.driver += "-w";
    return sorted;
}

}  // namespace clcheck
