#pragma once

#include <string>

namespace clcheck {

/// One word for a POSIX shell, on one line and fit for a terminal.
std::string shellWord(const std::string& text);

/// The same for a path that must not pass for an option.
std::string shellPath(const std::string& path);

}  // namespace clcheck
