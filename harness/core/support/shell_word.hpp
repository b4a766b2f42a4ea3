#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

namespace clcheck {

/// One word for a POSIX shell.
inline std::string shellWord(const std::string& text) {
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("_-+=/.,:@%").find(letter) != std::string_view::npos;
    };
    if (!text.empty() && std::all_of(text.begin(), text.end(), isPlain)) {
        return text;
    }
    std::string quoted = "'";
    for (const char letter : text) {
        quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
    return quoted + "'";
}

}  // namespace clcheck
