#pragma once

#include "compiler/analysis/ast_queries.hpp"
#include "compiler/frontend/syntax_tree.hpp"
#include "core/protocol/edit_request.hpp"

namespace clcheck::edits {

/// How tightly an expression binds, as in C's table.
enum Precedence { Comma, Assigning, Choosing, Either, Both, Comparing = 8, Adding = 11, Multiplying, Prefix, Primary };

int precedenceOf(const clang::Expr* expression);

/// The code that the launched kernels can reach, with the way up from each node. Implicit conversions are no nodes.
class CodeMap {
public:
    CodeMap(const SyntaxTree& tree, const std::vector<fix::LaunchFacts>& launches);

    [[nodiscard]] const std::vector<const clang::FunctionDecl*>& functions() const { return functions_; }
    /// Without those that must stay constant, and the arguments of barriers and printf.
    [[nodiscard]] const std::vector<const clang::Stmt*>& nodes() const { return nodes_; }
    [[nodiscard]] bool has(const clang::Stmt* node) const { return places_.contains(node); }

    /// Null for a function's body.
    [[nodiscard]] const clang::Stmt* parent(const clang::Stmt* node) const { return places_.at(node).parent; }
    /// The same, through parentheses.
    [[nodiscard]] const clang::Stmt* user(const clang::Stmt* node) const;
    [[nodiscard]] const clang::FunctionDecl* function(const clang::Stmt* node) const {
        return places_.at(node).function;
    }
    /// The node or the ancestor that stands directly in a block.
    [[nodiscard]] const clang::Stmt* statement(const clang::Stmt* node) const;
    /// The node with the implicit conversions around it.
    [[nodiscard]] const clang::Expr* converted(const clang::Expr* node) const;

    [[nodiscard]] bool isValue(const clang::Expr* node) const { return converted(node)->isPRValue(); }
    [[nodiscard]] bool isCondition(const clang::Stmt* node) const;
    [[nodiscard]] bool isDiscarded(const clang::Stmt* node) const;
    /// What an expression must have to stand in the node's place without parentheses.
    [[nodiscard]] int precedenceAt(const clang::Stmt* node) const;

    /// The variables that can be named there, the innermost first.
    [[nodiscard]] std::vector<const clang::VarDecl*> variablesAt(const clang::Stmt* node) const;

private:
    struct Place {
        const clang::Stmt* parent;
        const clang::Stmt* outermost;
        const clang::FunctionDecl* function;
    };

    void addFunction(const clang::FunctionDecl* function);
    void addNode(const clang::Stmt* outermost, const clang::Stmt* parent, const clang::FunctionDecl* function);

    const SyntaxTree& tree_;
    std::vector<const clang::FunctionDecl*> functions_;
    std::vector<const clang::Stmt*> nodes_;
    std::map<const clang::Stmt*, Place> places_;
};

/// The name of the function that a node calls, or nothing.
std::string calleeName(const clang::Stmt* node);
bool mentions(const clang::Stmt* code, const clang::VarDecl* variable);

}  // namespace clcheck::edits
