#pragma once

#include "compiler/frontend/syntax_tree.hpp"

namespace clcheck::edits {

/// Bytes of one of the user's files.
struct Extent {
    std::string file;
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] bool holds(const Extent& other) const {
        return file == other.file && begin <= other.begin && other.end <= end;
    }
    auto operator<=>(const Extent&) const = default;
};

/// Empty for code that is only a part of what a macro gives.
using MaybeExtent = std::optional<Extent>;

/// Stands for the text of such code, so that whatever is made of it can be told and dropped.
inline constexpr char unwritable = '\x01';

/// The files as the user wrote them, with their macros and comments.
class UserText {
public:
    explicit UserText(const SyntaxTree& tree);

    [[nodiscard]] MaybeExtent extent(Span span) const;
    [[nodiscard]] MaybeExtent extent(const clang::Stmt* node) const { return extent(tree_.span(node)); }
    [[nodiscard]] MaybeExtent extent(clang::SourceRange range) const;
    [[nodiscard]] MaybeExtent extent(const Location& location) const;
    /// With its semicolon.
    [[nodiscard]] MaybeExtent statement(const clang::Stmt* node) const;
    /// Widened to whole lines, if nothing else is on them.
    [[nodiscard]] MaybeExtent withOwnLines(MaybeExtent extent) const;

    [[nodiscard]] std::string of(const MaybeExtent& extent) const;
    [[nodiscard]] std::string of(const clang::Stmt* node) const { return of(extent(node)); }
    /// Whether the token stands in the file, and does not come from a macro.
    [[nodiscard]] bool spells(clang::SourceLocation token) const;

    [[nodiscard]] unsigned lineOf(const std::string& file, std::size_t offset) const;
    /// A line break, and the indentation of the line that the node starts on.
    [[nodiscard]] std::string lineBreakAt(const clang::Stmt* node) const;
    [[nodiscard]] const std::map<std::string, std::string_view>& files() const { return files_; }

private:
    const SyntaxTree& tree_;
    std::map<std::string, std::string_view> files_;
    std::map<std::string, std::vector<std::size_t>> lineStarts_;
};

MaybeExtent startOf(MaybeExtent extent);
MaybeExtent endOf(MaybeExtent extent);

}  // namespace clcheck::edits
