#pragma once

#include "instrument/rewrite/rewriter.hpp"

namespace clcheck {

/// Adds the steps that warn when a helper returns a pointer into one of its own private variables.
void checkDanglingResult(Rewriter& rewriter, Steps& steps, const Origin& origin, const clang::Expr* returned);

}  // namespace clcheck
