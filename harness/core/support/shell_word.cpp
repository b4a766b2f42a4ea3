#include "core/support/shell_word.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cctype>
#include <string_view>

namespace clcheck {
namespace {

bool isControlLetter(unsigned char letter) {
    return letter < ' ' || letter == 0x7F;
}

/// Reports indent further lines and replace what a terminal cannot show, and not every shell has `$'...'`. The shell
/// drops line ends at the end of the word.
std::string wordThroughPrintf(const std::string& text) {
    std::string format;
    for (const unsigned char letter : text) {
        const bool isSpecial = std::string_view("'\\%").find(static_cast<char>(letter)) != std::string_view::npos;
        if (letter == '\n') {
            format += "\\n";
        } else if (isControlLetter(letter) || letter > 0x7F || isSpecial) {
            format += fmt::format("\\{:03o}", letter);
        } else {
            format += static_cast<char>(letter);
        }
    }
    return "\"$(printf -- '" + format + "')\"";
}

}  // namespace

std::string shellWord(const std::string& text) {
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-+=/.,:@%").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, isPlain)) {
        return text;
    }
    if (std::ranges::any_of(text, isControlLetter) || !utf8::is_valid(text.begin(), text.end())) {
        return wordThroughPrintf(text);
    }
    std::string quoted = "'";
    for (const char letter : text) {
        quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
    return quoted + "'";
}

std::string shellPath(const std::string& path) {
    return shellWord(path.starts_with('-') ? "./" + path : path);
}

}  // namespace clcheck
