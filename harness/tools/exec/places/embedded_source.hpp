#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/results/finding.hpp"

namespace clcheck {

/// Text without what changes when kernel source is put into a string of C, C++ or Python: spaces, comments, quotes and
/// escapes. So the source is a part of the file that it came from, however it was written there.
class BareText {
public:
    BareText(std::string file, std::string_view text);

    struct Match {
        Location location;
        std::size_t length = 0;  ///< Of the text around it that agrees.
    };

    /// Where this text has what `kernel` has at `place`. Empty when it has too little of it, or has it twice.
    [[nodiscard]] std::optional<Match> find(const BareText& kernel, const Location& place) const;

private:
    struct Position {
        std::uint32_t line;
        std::uint32_t column;

        auto operator<=>(const Position&) const = default;
    };

    [[nodiscard]] std::size_t indexFrom(Position position) const;
    [[nodiscard]] bool namesKernelOf(const BareText& kernel) const;

    std::string file_;
    std::string characters_;
    std::vector<Position> positions_;
};

}  // namespace clcheck
