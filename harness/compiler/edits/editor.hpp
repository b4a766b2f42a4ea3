#pragma once

#include <utility>

#include "compiler/edits/code_map.hpp"
#include "compiler/edits/user_text.hpp"

namespace clcheck::edits {

using fix::Basis;
using fix::Candidate;
using fix::MutantSort;

/// How much code must be swapped at run time to have the effect of a change.
enum class Reach {
    Node,       ///< It keeps the node's type and how its neighbours bind.
    Operators,  ///< All operators up to the next parenthesis, since it may regroup them.
    Statement,  ///< It may change the types around it.
    Program,    ///< It cannot be switched.
};

struct Change {
    MaybeExtent where;
    std::string text;
    const clang::Stmt* node = nullptr;  ///< The one that holds `where`.
    Reach reach = Reach::Program;
    std::string wrapper;  ///< The same in terms of the node's value, if it can be put so.
};

/// Collects candidates, and works out for each its text, its sentence and its run-time choices.
class Editor {
public:
    Editor(const SyntaxTree& syntax, const fix::EditRequest& asked)
        : tree(syntax), request(asked), text(syntax), code(syntax, asked.launches) {}

    const SyntaxTree& tree;
    const fix::EditRequest& request;
    const UserText text;
    const CodeMap code;

    /// The node's text, in parentheses if it binds less tightly than that.
    [[nodiscard]] std::string operand(const clang::Expr* node, int precedence) const;
    [[nodiscard]] Change replace(const clang::Stmt* node, const std::string& by, int precedence = Primary) const;
    [[nodiscard]] Change replace(const clang::Stmt* node, const clang::Expr* by) const;
    [[nodiscard]] Change replaceToken(const clang::Stmt* node, clang::SourceLocation token, std::string by,
                                      Reach reach) const;
    /// `@` in the pattern is the node. The precedence is the pattern's; a call takes any operand.
    [[nodiscard]] Change wrap(const clang::Expr* node, const std::string& pattern, int precedence = Primary) const;

    /// The result may be adjusted until the next call. A candidate that cannot be written is dropped.
    Candidate& add(const std::vector<Change>& changes, int cost, std::string message = {});
    Candidate& add(const Change& change, int cost) { return add(std::vector{change}, cost); }
    Candidate& addRemedy(const std::vector<Change>& changes, int cost, std::string message,
                         Basis basis = Basis::Remedy);
    /// The usual cost, or a low one if the output has one of these explanations, which such an edit would answer.
    [[nodiscard]] int costGiven(int usual, std::initializer_list<std::string_view> explanations) const;
    /// Lets the search choose the candidate's `openNumber`.
    void leaveOpen(Candidate& candidate, clang::QualType type, double neutral) const;
    /// Empty when one of the changes cannot be switched.
    [[nodiscard]] std::vector<fix::Choice> choicesFor(const std::vector<Change>& changes) const;

    /// Of a scalar or vector; empty for other types.
    [[nodiscard]] std::string typeName(clang::QualType type) const;
    [[nodiscard]] std::vector<Candidate> take() { return std::exchange(candidates_, {}); }

private:
    [[nodiscard]] std::optional<fix::Site> siteAt(const clang::Stmt* node) const;
    [[nodiscard]] std::optional<fix::Site> siteFor(const Change& change) const;
    [[nodiscard]] const clang::Stmt* shownFor(const clang::Stmt* node) const;
    [[nodiscard]] std::string describe(const std::vector<Change>& changes) const;

    std::vector<Candidate> candidates_;
    Candidate dropped_;
};

inline bool isInteger(const clang::Expr* node) {
    return node->getType()->hasIntegerRepresentation();
}

inline bool isReal(const clang::Expr* node) {
    return node->getType()->hasFloatingRepresentation();
}

inline MutantSort mutantIf(bool isOne, MutantSort mutantSort) {
    return isOne ? mutantSort : MutantSort::None;
}

/// On one line, short, and in backquotes.
std::string quoteCode(std::string_view code);

}  // namespace clcheck::edits
