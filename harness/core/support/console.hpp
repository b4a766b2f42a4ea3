#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <string_view>

// Standard output and error may be closed or full. That must cost neither the reports nor the exit status.
namespace clcheck {

/// Writes and flushes. It neither throws nor raises a signal.
void printText(std::FILE* stream, std::string_view text);

template <typename... Values>
void printTo(std::FILE* stream, fmt::format_string<Values...> format, Values&&... values) {
    printText(stream, fmt::format(format, std::forward<Values>(values)...));
}

/// Whether standard error is a terminal on which a line can be erased.
bool canRewriteLines();

/// The errno of a write to standard output that failed although its reader had not left, or 0.
int lostOutputReason();

/// Keeps files of ours from taking the number of a closed standard stream. Programs that we start still find it closed.
void reserveStandardStreams();

}  // namespace clcheck
