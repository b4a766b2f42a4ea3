#include "compiler/edits/user_text.hpp"

#include <algorithm>

namespace clcheck::edits {

UserText::UserText(const SyntaxTree& tree) : tree_(tree) {
    for (const auto& [name, whole] : tree.source().files) {
        const std::string_view text = std::string_view(whole).substr(whole.starts_with("\xef\xbb\xbf") ? 3 : 0);
        files_[name] = text;
        auto& starts = lineStarts_[name] = {0};
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n")) {
                starts.push_back(at + 1);
            }
        }
    }
}

MaybeExtent UserText::extent(const Location& location) const {
    const auto starts = lineStarts_.find(location.file);
    if (starts == lineStarts_.end() || location.line == 0 || location.line > starts->second.size()) {
        return std::nullopt;
    }
    const std::size_t begin = starts->second[location.line - 1] + location.column - 1;
    const std::size_t end = begin + location.length;
    return end <= files_.at(location.file).size() ? MaybeExtent({location.file, begin, end}) : std::nullopt;
}

MaybeExtent UserText::extent(Span span) const {
    const FlatSource& source = tree_.source();
    if (source.tokens.empty() || span.end <= span.begin || span.begin < source.tokens.front().offset) {
        return std::nullopt;
    }
    const FlatSource::Token* first = &source.tokenAt(span.begin);
    const FlatSource::Token* last = &source.tokenAt(span.end - 1);
    const bool cutsMacro = (first != source.tokens.data() && std::prev(first)->origin == first->origin) ||
                           (last != &source.tokens.back() && std::next(last)->origin == last->origin);
    const MaybeExtent head = extent(first->origin);
    const MaybeExtent tail = extent(last->origin);
    if (cutsMacro || !head || !tail || head->file != tail->file || tail->end < head->begin) {
        return std::nullopt;
    }
    // The origin of a macro's use ends with its first line.
    const std::string lastText = of(tail);
    if (lastText.size() > 1 && std::ranges::count(lastText, '(') != std::ranges::count(lastText, ')')) {
        return std::nullopt;
    }
    return Extent{head->file, head->begin, tail->end};
}

MaybeExtent UserText::extent(clang::SourceRange range) const {
    return tree_.isUsers(range.getBegin()) && tree_.isUsers(range.getEnd()) ? extent(tree_.span(range)) : std::nullopt;
}

MaybeExtent UserText::statement(const clang::Stmt* node) const {
    const FlatSource& source = tree_.source();
    Span span = tree_.span(node);
    const FlatSource::Token* last = &source.tokenAt(span.end - 1);
    if (source.spelling(*last) != ";" && source.spelling(*last) != "}" && last != &source.tokens.back() &&
        source.spelling(*std::next(last)) == ";") {
        span.end = std::next(last)->offset + 1;
    }
    return extent(span);
}

MaybeExtent UserText::withOwnLines(MaybeExtent extent) const {
    if (!extent) {
        return extent;
    }
    const std::string_view text = files_.at(extent->file);
    const std::size_t lineStart = lineStarts_.at(extent->file)[lineOf(extent->file, extent->begin) - 1];
    const std::size_t next = text.find_first_not_of(" \t\r", extent->end);
    if (text.find_first_not_of(" \t", lineStart) == extent->begin && next < text.size() && text[next] == '\n') {
        return Extent{extent->file, lineStart, next + 1};
    }
    return extent;
}

std::string UserText::of(const MaybeExtent& extent) const {
    return extent ? std::string(files_.at(extent->file).substr(extent->begin, extent->end - extent->begin))
                  : std::string(1, unwritable);
}

bool UserText::spells(clang::SourceLocation token) const {
    return tree_.isUsers(token) && of(extent(clang::SourceRange(token))) == tree_.text(tree_.span(token));
}

unsigned UserText::lineOf(const std::string& file, std::size_t offset) const {
    const auto& starts = lineStarts_.at(file);
    return static_cast<unsigned>(std::ranges::upper_bound(starts, offset) - starts.begin());
}

std::string UserText::lineBreakAt(const clang::Stmt* node) const {
    const MaybeExtent where = extent(node);
    if (!where) {
        return "\n";
    }
    const std::string_view line =
        files_.at(where->file).substr(lineStarts_.at(where->file)[lineOf(where->file, where->begin) - 1]);
    return "\n" + std::string(line.substr(0, line.find_first_not_of(" \t")));
}

MaybeExtent startOf(MaybeExtent extent) {
    if (extent) {
        extent->end = extent->begin;
    }
    return extent;
}

MaybeExtent endOf(MaybeExtent extent) {
    if (extent) {
        extent->begin = extent->end;
    }
    return extent;
}

}  // namespace clcheck::edits
