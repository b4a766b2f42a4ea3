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
        std::size_t first = 0;   ///< The index of the place's first character.
        std::size_t lengthAfter = 0;
    };

    /// Where this text has what `kernel` has at `place`. Empty when it has too little of it, or has it twice.
    [[nodiscard]] std::optional<Match> find(const BareText& kernel, const Location& place) const;
    /// The same for the kernel's bytes from `begin` to `end`, as the offsets of the first and after the last character.
    /// Empty unless all of them are here.
    [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> findBytes(const BareText& kernel,
                                                                               std::size_t begin,
                                                                               std::size_t end) const;

private:
    struct Position {
        std::uint32_t line;
        std::uint32_t column;
        std::uint32_t offset = 0;

        auto operator<=>(const Position&) const = default;
    };

    [[nodiscard]] std::size_t indexFrom(Position position) const;
    [[nodiscard]] bool namesKernelOf(const BareText& kernel) const;

    std::string file_;
    std::string characters_;
    std::vector<Position> positions_;
};

}  // namespace clcheck
