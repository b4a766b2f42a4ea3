#pragma once

#include "compiler/frontend/syntax_tree.hpp"

namespace clcheck {

struct Edit {
    Span span;
    std::string replacement;
};

/// The flat text with the changes that apply wherever it is quoted: unnamed structs get a tag, so that temporaries
/// can have their type; the user's names keep clear of clcheck's; events are integers, as copies finish at once.
class SourceText {
public:
    explicit SourceText(const SyntaxTree& tree);

    /// Edits may come in any order, and must not overlap.
    [[nodiscard]] std::string of(Span span, std::vector<Edit> edits = {}) const;
    [[nodiscard]] std::string of(const clang::Stmt* node) const { return of(tree_.span(node)); }
    [[nodiscard]] std::string nameOf(const clang::NamedDecl* declaration) const;
    /// The #pragma lines in a span.
    [[nodiscard]] std::string pragmasIn(Span span) const;
    /// Where the declarator with this name ends: at its `=`, `,` or `;`.
    [[nodiscard]] unsigned endOfDeclarator(const clang::VarDecl* variable) const;
    /// With all attributes and specifiers before it.
    [[nodiscard]] Span spanOfDefinition(const clang::FunctionDecl* function) const;

private:
    void tagUnnamedRecords(const clang::DeclContext* scope);
    [[nodiscard]] std::size_t tokenIndex(clang::SourceLocation where) const;
    [[nodiscard]] std::string plain(Span span) const;

    const SyntaxTree& tree_;
    std::map<unsigned, Edit> standing_;
    std::map<const clang::NamedDecl*, std::string> tags_;
};

}  // namespace clcheck
