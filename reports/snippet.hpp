#pragma once

#include <optional>
#include <string>

#include "core/results/result.hpp"

namespace clcheck {

/// A source line as a terminal shows it, with the place of a span in terminal columns.
struct Snippet {
    std::string text;
    std::size_t spanStart = 0;
    std::size_t spanWidth = 1;
};

/// Nothing when the run lacks the line. A long line is cut down to the part around the span.
std::optional<Snippet> snippetAt(const Location& location, const RunResult& run);

}  // namespace clcheck
