#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

struct RewrittenProgram {
    CheckedSource checked;
    std::vector<const clang::Expr*> siteNodes;
    std::unordered_map<const clang::Stmt*, unsigned> marks;  ///< Of coverage, by the statement that sets each.
};

/// One pass over the kernel: the runtime, the user's types and constants, and the checked functions.
RewrittenProgram rewriteProgram(const KernelPlan& plan, std::span<const ObserverFactory> observers);

}  // namespace clcheck
