#include "tools/cli/progress_line.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "core/support/console.hpp"

namespace clcheck {

ProgressLine::ProgressLine() : isEnabled_(canRewriteLines()) {}

void ProgressLine::show(const std::string& text) {
    const double seconds = secondsSince(start_);
    if (!isEnabled_ || seconds < 0.5) {
        return;
    }
    winsize window{};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    // A line that wraps cannot be erased, and only ASCII has a width that is known.
    std::string line =
        fmt::format("{:3.0f} s  {}", seconds, text).substr(0, window.ws_col > 1 ? window.ws_col - 1 : 79);
    std::replace_if(
        line.begin(), line.end(), [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
    printTo(stderr, "\r{}\033[K", line);
    isShown_ = true;
}

void ProgressLine::print(const std::string& text) {
    clear();
    printText(stdout, text);
}

void ProgressLine::clear() {
    if (isShown_) {
        printText(stderr, "\r\033[K");
        isShown_ = false;
    }
}

}  // namespace clcheck
