#include "tools/exec/places/own_code.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace clcheck {
namespace {

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

bool isSystemLibrary(const host::Frame& frame) {
    return frame.pythonFunction.empty() && startsWithAny(frame.file, {"/lib", "/usr/lib"});
}

bool isRuntimeLibrary(const host::Frame& frame) {
    const std::string module = std::filesystem::path(frame.file).filename();
    return startsWithAny(module, {"libc.so", "libstdc++", "libc++", "ld-linux"});
}

bool isRuntime(const Caller& caller) {
    return isRuntimeLibrary(caller.frame) || caller.function == "_start" ||
           startsWithAny(shortFunctionName(caller.function), {"cl::", "std::", "__gnu_cxx::", "boost::compute::"});
}

bool hasOwnLine(const Caller& caller) {
    return caller.location.line != 0 && !isSystemLibrary(caller.frame) && !isForeignSource(caller.location.file);
}

bool isWordCharacter(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

}  // namespace

bool isForeignSource(const std::string& file) {
    const std::string name = std::filesystem::path(file).filename();
    return startsWithAny(file, {"/usr/include/", "/usr/lib/gcc/", "/usr/lib/llvm"}) || name == "opencl.hpp" ||
           name == "cl2.hpp" || name == "cl.hpp" || file.find("/include/c++/") != std::string::npos ||
           file.find("/boost/compute/") != std::string::npos;
}

host::Stack withoutRuntimeLibraries(host::Stack stack) {
    std::erase_if(stack, isRuntimeLibrary);
    return stack;
}

OwnCallers ownCallersAmong(const std::vector<Caller>& callers) {
    const auto isWithoutLine = [](const Caller& caller) { return caller.location.line == 0 && !isRuntime(caller); };
    const auto isProgram = [&](const Caller& caller) {
        return isWithoutLine(caller) && !isSystemLibrary(caller.frame);
    };
    const auto innermost = std::ranges::find_if(callers, isWithoutLine);
    auto call = std::ranges::find_if(callers, hasOwnLine);
    const bool hasLines = call != callers.end();
    call = hasLines ? call : std::ranges::find_if(callers, isProgram);
    call = call != callers.end() ? call : innermost;
    if (call == callers.end()) {
        return {};
    }
    OwnCallers own{.call = *call, .library = innermost < call ? functionInModule(*innermost) : ""};
    for (auto caller = call + 1; caller != callers.end(); ++caller) {
        const bool isInstalledPython = caller->location.file.find("/lib/python") != std::string::npos;
        if (hasLines ? hasOwnLine(*caller) && !isInstalledPython : isProgram(*caller) && !caller->function.empty()) {
            own.callers.push_back(*caller);
        }
    }
    return own;
}

std::string shortFunctionName(std::string_view function) {
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    std::string name;
    int depth = 0;
    for (std::size_t at = 0; at < function.size() && function != "<module>"; ++at) {
        if (function.substr(at).starts_with(anonymous)) {
            at += anonymous.size() - 1;
        } else if (function[at] == '<') {
            ++depth;
        } else if (function[at] == '>') {
            --depth;
        } else if (depth == 0 && function[at] == '(') {
            break;
        } else if (depth == 0 && function[at] == ' ') {
            name.clear();
        } else if (depth == 0) {
            name += function[at];
        }
    }
    return name.empty() || name.ends_with("operator") ? std::string(function.substr(0, 80)) : name;
}

std::string functionInModule(const Caller& caller) {
    const std::string module = std::filesystem::path(caller.frame.file).filename();
    return caller.function.empty() ? fmt::format("{}+{:#x}", module, caller.frame.position)
                                   : fmt::format("`{}` of {}", shortFunctionName(caller.function), module);
}

Location spanOfCall(Location place, std::string_view line) {
    if (place.column == 0 || place.column > line.size()) {
        place.column = 0;
        return place;
    }
    std::size_t begin = place.column - 1;
    std::size_t end = begin;
    while (begin > 0 && isWordCharacter(line[begin - 1])) {
        --begin;
    }
    while (end < line.size() && isWordCharacter(line[end])) {
        ++end;
    }
    if (end < line.size() && line[end] == '(') {
        int depth = 0;
        do {
            depth += line[end] == '(' ? 1 : (line[end] == ')' ? -1 : 0);
        } while (++end < line.size() && depth > 0);
    }
    place.column = begin + 1;
    place.length = std::max<std::size_t>(end - begin, 1);
    return place;
}

}  // namespace clcheck
