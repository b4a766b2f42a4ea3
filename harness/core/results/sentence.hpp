#pragma once

#include <fmt/format.h>

#include "core/results/finding.hpp"

namespace clcheck {

/// A message that keeps what it is about, so that repeats are told from other faults without reading it.
struct Sentence {
    std::string text;
    std::vector<std::string> parties;  ///< See Finding::parties.

    template <typename... Values>
    explicit Sentence(fmt::format_string<const Values&...> pattern, const Values&... values)
        : text(fmt::format(pattern, values...)),
          parties{fmt::to_string(fmt::string_view(pattern)), withoutFigures(fmt::format("{}", values))...} {}

private:
    /// Sizes and indices differ from one repeat to the next.
    static std::string withoutFigures(std::string_view value);
};

Finding findingOf(Rule rule, Location location, Sentence message, std::string help = {});

}  // namespace clcheck
