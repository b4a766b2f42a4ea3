#pragma once

#include "instrument/rewrite/rewriter.hpp"

namespace clcheck {

/// The group's work-items share the copy out among them and do it at once, each element with its checks.
std::string rewriteAsyncCopy(Rewriter& rewriter, const clang::CallExpr* call);

}  // namespace clcheck
