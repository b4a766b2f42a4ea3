#include "reports/snippet.hpp"

#include <algorithm>

#include "reports/printable.hpp"

namespace clcheck {
namespace {

constexpr std::size_t longestWholeLine = 200;
constexpr std::size_t contextOfSpan = 60;

std::string withTabsExpanded(std::string_view text) {
    std::string expanded;
    for (const char character : printable(text)) {
        expanded.append(character == '\t' ? 4 : 1, character == '\t' ? ' ' : character);
    }
    return expanded;
}

/// The nearest place at or before `offset` that does not split a UTF-8 character.
std::size_t characterStart(std::string_view line, std::size_t offset) {
    offset = std::min(offset, line.size());
    while (offset > 0 && offset < line.size() && (line[offset] & 0xC0) == 0x80) {
        --offset;
    }
    return offset;
}

}  // namespace

std::optional<Snippet> snippetAt(const Location& location, const RunResult& run) {
    const auto source = run.sources.find(location.file);
    const std::string_view line = source == run.sources.end() ? "" : lineOfText(source->second, location.line);
    if (line.empty()) {
        return std::nullopt;
    }
    const bool isWholeLine = location.column == 0;
    const bool isLong = line.size() > longestWholeLine;
    const std::size_t start = std::min(isWholeLine ? line.find_first_not_of(" \t") : location.column - 1, line.size());
    const std::size_t length = isWholeLine ? line.size() : location.length;
    const std::size_t end =
        std::max(start, characterStart(line, start + (isLong ? std::min(length, contextOfSpan) : length)));
    const std::size_t first = isLong && start > contextOfSpan ? characterStart(line, start - contextOfSpan) : 0;
    const std::size_t last = isLong ? std::max(end, characterStart(line, end + contextOfSpan)) : line.size();

    const std::string before = (first > 0 ? "..." : "") + withTabsExpanded(line.substr(first, start - first));
    const std::string span = withTabsExpanded(line.substr(start, end - start));
    const std::string after = withTabsExpanded(line.substr(end, last - end)) + (last < line.size() ? "..." : "");
    return Snippet{before + span + after, displayWidth(before), std::max<std::size_t>(displayWidth(span), 1)};
}

}  // namespace clcheck
