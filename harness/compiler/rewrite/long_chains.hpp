#pragma once

#include <unordered_map>

#include "compiler/rewrite/code.hpp"

namespace clcheck {

class Rewriter;

/// Each check nests its operands in parentheses, and compilers take 256 levels. So an expression that is very deep,
/// such as a long sum, is cut along its deepest path, and the pieces are evaluated one after the other.
class LongChains {
public:
    explicit LongChains(Rewriter& rewriter) : rewriter_(rewriter) {}

    [[nodiscard]] bool isDeep(const clang::Stmt* node) const;
    /// Gives what stands for the expression. `rewriteUncut` gives its text, and must come back here for its operands.
    std::string rewrite(const clang::Expr* expression, const std::function<std::string()>& rewriteUncut);

private:
    [[nodiscard]] unsigned heightOf(const clang::Stmt* node) const;
    /// The deepest operand that may be evaluated before all else in the node.
    [[nodiscard]] const clang::Expr* nextLink(const clang::Expr* node) const;

    Rewriter& rewriter_;
    mutable std::unordered_map<const clang::Stmt*, unsigned> heights_;
    /// The nodes on the paths that are being rewritten. Those to cut have the steps of their path.
    std::unordered_map<const clang::Expr*, Steps*> links_;
};

}  // namespace clcheck
