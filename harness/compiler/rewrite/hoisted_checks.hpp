#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// One test, before a loop's first round, of indices in all its rounds. Where it holds, a copy of the loop runs that
/// lacks those checks, and that the driver can vectorise as it does the plain loop.
struct HoistedChecks {
    std::string condition;
    /// The subscripts that then stay inside their objects, and the operations that then do not overflow.
    std::unordered_set<const clang::Expr*> covered;
};

/// Empty where the loop cannot be written twice, or the test would save nothing.
std::optional<HoistedChecks> hoistChecks(Rewriter& rewriter, const clang::Stmt* loop);

}  // namespace clcheck
