#pragma once

#include "compiler/rewrite/rewriter.hpp"

// Counting arrivals finds nothing on a CPU and can hang a GPU. So where a group may split at a barrier, the code is
// predicated: every work-item passes through every barrier, and `clc_off` is 0 while the source would have it there.
// Otherwise it holds a number for the point at which the work-item carries on.
namespace clcheck {

/// A statement of a predicated function. Throws Unsupported for jumps that cannot be followed.
std::string predicate(Rewriter& rewriter, const clang::Stmt* statement);
/// What stands for a return, break, continue or goto that leaves the predicated statement around it.
std::optional<std::string> leaveChunk(Rewriter& rewriter, const clang::Stmt* jump);
/// A barrier, outside predication.
std::string rewriteBarrier(Rewriter& rewriter, const clang::CallExpr* call);
/// Statements that make the calls with barriers in an expression ahead of it, for all work-items.
std::string hoistBarriers(Rewriter& rewriter, const clang::Stmt* node);

}  // namespace clcheck
