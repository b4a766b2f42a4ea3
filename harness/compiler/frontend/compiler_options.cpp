#include "compiler/frontend/compiler_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/support/build_options.hpp"

namespace clcheck {
namespace {

bool isExtension(std::string_view macro) {
    return macro.starts_with("cl_") || macro.starts_with("__opencl_c_");
}

/// OpenCL C 3.1 only adds built-ins, which Clang has as extensions. The driver is asked about any others.
const char* nearestKnownVersion(long version) {
    const std::array<std::pair<long, const char*>, 4> known{{{300, "3.0"}, {200, "2.0"}, {120, "1.2"}, {110, "1.1"}}};
    const auto* nearest = std::ranges::find_if(known, [&](const auto& entry) { return entry.first <= version; });
    return nearest == known.end() ? "1.0" : nearest->second;
}

std::vector<std::string> deviceLanguage(const DriverMacros& macros, long version, unsigned addressBits) {
    std::string extensions = "-cl-ext=-all";
    for (const auto& [name, value] : macros.defined) {
        extensions += isExtension(name) ? ",+" + name : "";
    }
    return {"-x", "cl", "-triple", addressBits == 32 ? "spir-unknown-unknown" : "spir64-unknown-unknown",
            fmt::format("-cl-std=CL{}", nearestKnownVersion(version)), extensions, "-fdeclare-opencl-builtins", "-w",
            // Drivers accept what only newer versions of Clang refuse.
            "-Wno-int-conversion", "-Wno-implicit-int", "-Wno-incompatible-function-pointer-types", "-ferror-limit",
            "20"};
}

std::string macroOption(const BuildOption& option, const DriverMacros& macros) {
    const auto asRead = macros.defined.find("-D" + option.spelling);
    return option.flag + (asRead == macros.defined.end() ? option.value : option.macroHead() + "=" + asRead->second);
}

}  // namespace

bool describesLanguage(std::string_view macro) {
    return isExtension(macro) || macro == "__OPENCL_VERSION__" || macro == "__OPENCL_C_VERSION__" ||
           macro == "__IMAGE_SUPPORT__";
}

std::vector<std::string> withGenericPointers(std::vector<std::string> language) {
    // Of several versions the last one counts.
    language.insert(language.end(), {"-cl-std=CL3.0", "-cl-ext=+__opencl_c_generic_address_space"});
    return language;
}

CompilerOptions sortOptions(const std::string& options, const DriverMacros& macros, unsigned addressBits) {
    CompilerOptions sorted{.versionOption = languageOption(options)};
    if (const auto version = macros.defined.find("__OPENCL_C_VERSION__"); version != macros.defined.end()) {
        sorted.version = std::strtol(version->second.c_str(), nullptr, 10);
    }
    sorted.language = deviceLanguage(macros, sorted.version, addressBits);
    for (const BuildOption& option : splitBuildOptions(options)) {
        const std::string& flag = option.flag;
        if (flag == "-I") {
            sorted.includeFolders.push_back(option.value);
        } else if (flag == "-D" || flag == "-U") {
            sorted.preprocessor.push_back(macroOption(option, macros));
            sorted.macroNames.insert(option.macroName());
        } else if (flag == "-cl-single-precision-constant") {
            sorted.hasSinglePrecisionConstants = true;
        } else if (flag != "-Werror" && flag != "-w" && flag != "-cl-opt-disable" && flag != "-g" &&
                   !flag.starts_with("-cl-std=")) {
            sorted.codeGeneration.push_back(option.spelling);
        }
        if (flag == "-cl-fast-relaxed-math") {
            sorted.language.push_back(flag);
        }
    }
    return sorted;
}

}  // namespace clcheck
