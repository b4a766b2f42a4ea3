#include "tools/exec/places/embedded_source.hpp"

#include <algorithm>

namespace clcheck {
namespace {

/// Fewer characters than this agree by chance, as `int i = get_global_id(0);` does.
constexpr std::size_t convincingLength = 40;
/// What a place must have around it, in text that a program has filled in with values.
constexpr std::size_t anchorLength = 6;

/// The length of what is left out at the start of `rest`.
std::size_t lengthOfNoise(std::string_view rest) {
    if (rest.starts_with("//")) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        return std::min(line.find("\\n"), line.size());
    }
    if (const std::size_t end = rest.starts_with("/*") ? rest.find("*/", 2) : 0; end != 0 && end != rest.npos) {
        return end + 2;
    }
    if (rest.size() > 1 && rest[0] == '\\' && std::string_view("nrt").find(rest[1]) != rest.npos) {
        return 2;
    }
    return std::string_view(" \t\r\n\f\\\"'").find(rest[0]) != rest.npos ? 1 : 0;
}

/// Format strings write these twice.
bool mayBeDoubled(char character) {
    return character == '{' || character == '}' || character == '%';
}

}  // namespace

BareText::BareText(std::string file, std::string_view text) : file_(std::move(file)) {
    Position position{1, 1};
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t noise = lengthOfNoise(text.substr(at));
        if (noise == 0 && !(mayBeDoubled(text[at]) && characters_.ends_with(text[at]))) {
            characters_ += text[at];
            positions_.push_back({position.line, position.column, static_cast<std::uint32_t>(at)});
        }
        for (const std::size_t end = at + std::max<std::size_t>(noise, 1); at < end; ++at) {
            position = text[at] == '\n' ? Position{position.line + 1, 1} : Position{position.line, position.column + 1};
        }
    }
}

std::size_t BareText::indexFrom(Position position) const {
    return std::ranges::lower_bound(positions_, position) - positions_.begin();
}

std::optional<BareText::Match> BareText::find(const BareText& kernel, const Location& place) const {
    const std::string& wanted = kernel.characters_;
    const std::size_t begin = kernel.indexFrom({place.line, place.column});
    const std::size_t end = kernel.indexFrom({place.line, place.column + std::max(place.length, 1U)});
    const std::string anchor = wanted.substr(begin, std::clamp<std::size_t>(end - begin, 1, anchorLength));
    std::size_t best = 0;
    std::size_t bestLength = 0;
    std::size_t bestAfter = 0;
    bool isAmbiguous = false;
    for (auto at = characters_.find(anchor); !anchor.empty() && at != std::string::npos;
         at = characters_.find(anchor, at + 1)) {
        const std::size_t after =
            std::mismatch(wanted.begin() + begin, wanted.end(), characters_.begin() + at, characters_.end()).first -
            (wanted.begin() + begin);
        const std::size_t before =
            std::mismatch(wanted.rend() - begin, wanted.rend(), characters_.rend() - at, characters_.rend()).first -
            (wanted.rend() - begin);
        isAmbiguous = before + after == bestLength || (isAmbiguous && before + after < bestLength);
        if (before + after > bestLength) {
            std::tie(best, bestLength, bestAfter) = std::tuple(at, before + after, after);
        }
    }
    // A line that stands alone between commas or values is found by all of its text.
    const std::size_t lineLength = kernel.indexFrom({place.line + 1, 0}) - kernel.indexFrom({place.line, 0});
    const bool isWholeLine = bestLength >= std::max(lineLength, 2 * anchorLength) && namesKernelOf(kernel);
    if (bestLength == 0 || isAmbiguous ||
        (bestLength < std::min({convincingLength, wanted.size(), characters_.size()}) && !isWholeLine)) {
        return std::nullopt;
    }
    const Position first = positions_[best];
    std::size_t last = best + std::clamp<std::size_t>(end - begin, 1, bestAfter) - 1;
    while (positions_[last].line != first.line) {
        --last;
    }
    const unsigned length = place.length == 0 ? 0 : positions_[last].column - first.column + 1;
    return Match{{file_, first.line, place.column == 0 ? 0 : first.column, length}, bestLength, best, bestAfter};
}

std::optional<std::pair<std::size_t, std::size_t>> BareText::findBytes(const BareText& kernel, std::size_t begin,
                                                                       std::size_t end) const {
    const auto first = std::ranges::lower_bound(kernel.positions_, begin, {}, &Position::offset);
    const auto count =
        static_cast<std::size_t>(std::ranges::lower_bound(kernel.positions_, end, {}, &Position::offset) - first);
    const auto match = count == 0 ? std::nullopt : find(kernel, {{}, first->line, first->column, 1});
    if (!match || match->lengthAfter < count) {
        return std::nullopt;
    }
    return std::pair(positions_[match->first].offset, positions_[match->first + count - 1].offset + 1);
}

bool BareText::namesKernelOf(const BareText& kernel) const {
    const std::size_t head = kernel.characters_.find("kernelvoid");
    const std::size_t end = kernel.characters_.find('(', head);
    return end != std::string::npos &&
           characters_.find(kernel.characters_.substr(head, end + 1 - head)) != std::string::npos;
}

}  // namespace clcheck
