#pragma once

#include "instrument/rewrite/rewriter.hpp"

// A helper may reach its closing brace without a value. That is a fault only where the caller uses the value.
namespace clcheck {

/// The statements for the end of the current helper. They give zero, and leave word for the caller.
std::string endWithoutReturn(Rewriter& rewriter);
/// `text` is the rewritten call.
std::string checkReturned(Rewriter& rewriter, const clang::CallExpr* call, const std::string& text);

}  // namespace clcheck
