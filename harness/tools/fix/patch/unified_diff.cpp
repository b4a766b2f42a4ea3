#include "tools/fix/patch/unified_diff.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clcheck::fix {
namespace {

constexpr std::size_t contextLines = 3;

/// Each with its line end.
std::vector<std::string> splitLines(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
        lines.emplace_back(text.substr(0, length));
        text.remove_prefix(length);
    }
    return lines;
}

/// Puts `lines` in the place of those from `first` to before `last`.
struct Block {
    std::size_t first = 0;
    std::size_t last = 0;
    std::vector<std::string> lines;
};

std::vector<Block> changedBlocks(std::string_view original, const std::vector<std::string>& lines,
                                 const std::vector<TextEdit>& edits) {
    std::vector<std::size_t> starts{0};
    for (const std::string& line : lines) {
        starts.push_back(starts.back() + line.size());
    }
    const auto lineAt = [&](std::size_t offset) -> std::size_t {
        return std::upper_bound(starts.begin(), std::prev(starts.end()), offset) - starts.begin() - 1;
    };
    std::vector<Block> blocks;
    for (auto edit = edits.begin(); edit != edits.end();) {
        Block block{lineAt(edit->offset), lineAt(edit->offset) + 1};
        std::vector<TextEdit> own;
        for (; edit != edits.end() && lineAt(edit->offset) < block.last; ++edit) {
            block.last = lineAt(edit->end()) + 1;
            own.push_back(*edit);
        }
        const std::size_t begin = starts[block.first];
        block.lines = splitLines(withEdits(original.substr(begin, starts[block.last] - begin), own, begin));
        for (; block.first < block.last && !block.lines.empty() && block.lines.back() == lines[block.last - 1];
             --block.last) {
            block.lines.pop_back();
        }
        for (; block.first < block.last && !block.lines.empty() && block.lines.front() == lines[block.first];
             ++block.first) {
            block.lines.erase(block.lines.begin());
        }
        if (block.first < block.last || !block.lines.empty()) {
            blocks.push_back(std::move(block));
        }
    }
    return blocks;
}

std::string headerName(const std::string& name) {
    if (name.find_first_of("\"\\\t\n") == std::string::npos) {
        // The tab tells where a name with spaces ends.
        return name + (name.find(' ') == std::string::npos ? "" : "\t");
    }
    const std::string escaped = replaceAll(replaceAll(name, "\\", "\\\\"), "\"", "\\\"");
    return "\"" + replaceAll(replaceAll(escaped, "\t", "\\t"), "\n", "\\n") + "\"";
}

}  // namespace

std::string unifiedDiff(const std::string& path, std::string_view original, const std::vector<TextEdit>& edits) {
    const std::vector<std::string> lines = splitLines(original);
    const std::vector<Block> blocks = changedBlocks(original, lines, edits);
    std::string diff =
        blocks.empty() ? "" : fmt::format("--- {}\n+++ {}\n", headerName("a/" + path), headerName("b/" + path));
    std::size_t shift = 0;
    for (auto block = blocks.begin(); block != blocks.end();) {
        const std::size_t first = block->first - std::min(block->first, contextLines);
        std::string body;
        const auto put = [&](char sign, const std::string& line) {
            body += sign + line + (line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
        };
        std::size_t next = first;
        std::size_t growth = 0;
        for (bool isFirst = true; block != blocks.end() && (isFirst || block->first <= next + 2 * contextLines);
             ++block) {
            for (; next < block->last; ++next) {
                put(next < block->first ? ' ' : '-', lines[next]);
            }
            for (const std::string& line : block->lines) {
                put('+', line);
            }
            growth += block->lines.size() - (block->last - block->first);
            isFirst = false;
        }
        for (const std::size_t end = std::min(next + contextLines, lines.size()); next < end; ++next) {
            put(' ', lines[next]);
        }
        diff += fmt::format("@@ -{},{} +{},{} @@\n{}", first + 1, next - first, first + 1 + shift,
                            next - first + growth, body);
        shift += growth;
    }
    return diff;
}

}  // namespace clcheck::fix
