#pragma once

#include <string>
#include <string_view>

#include "reports/terminal.hpp"

namespace clcheck {

/// The values are ANSI colour codes. All inks are bold.
enum class Ink { Plain = 39, Red = 31, Green = 32, Yellow = 33, Blue = 34, Cyan = 36 };

inline std::string paint(std::string_view text, Ink ink, TerminalStyle style) {
    if (!style.color) {
        return std::string(text);
    }
    return "\x1b[1;" + std::to_string(static_cast<int>(ink)) + "m" + std::string(text) + "\x1b[0m";
}

}  // namespace clcheck
