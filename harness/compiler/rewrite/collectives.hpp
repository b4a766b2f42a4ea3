#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// Evaluates the arguments of a work-group or sub-group function, and shows the call to the observers.
Collective prepareCollective(Rewriter& rewriter, const clang::CallExpr* call, bool mayBeOff);
/// The call where it stands.
std::string rewriteCollective(Rewriter& rewriter, const clang::CallExpr* call);

}  // namespace clcheck
