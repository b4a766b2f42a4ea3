#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// An async copy, which the group does itself and at once, with every check; or a wait, which has nothing left to do.
GroupCall prepareGroupCall(Rewriter& rewriter, const clang::CallExpr* call);
/// The same as one expression, outside predication.
std::string rewriteGroupCall(Rewriter& rewriter, const clang::CallExpr* call);

}  // namespace clcheck
