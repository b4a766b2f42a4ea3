#pragma once

#include "compiler/frontend/syntax_tree.hpp"

namespace clcheck {

/// As forEachNode, and also within blocks and the operands of sizeof.
void forEachWrittenNode(const clang::Stmt* root, const std::function<void(const clang::Stmt*)>& visit);

/// Finds the variables of which a checked kernel, being a program of its own, must not have a copy: those that can
/// change, that hold addresses, or whose address another one starts with. It also follows blocks and recursion.
class ProgramVariables {
public:
    /// What a kernel can reach, through calls and through the initialisers of variables.
    struct Reach {
        std::vector<const clang::VarDecl*> variables;  ///< Their first declarations.
        bool mayChange = false;
        /// One in constant memory that starts with the address of such a variable, if there is one.
        const clang::VarDecl* constantAlias = nullptr;
    };

    explicit ProgramVariables(const SyntaxTree& tree);

    [[nodiscard]] Reach reachOf(const clang::FunctionDecl* kernel) const;

private:
    void noteInitializer(const clang::VarDecl* variable);
    [[nodiscard]] bool isShared(const clang::VarDecl* variable) const;

    std::set<const clang::VarDecl*> pointedTo_;
};

}  // namespace clcheck
