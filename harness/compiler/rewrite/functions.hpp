#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// The checked definition of the kernel or of a function that it reaches.
std::string rewriteFunction(Rewriter& rewriter, const clang::FunctionDecl* function);

}  // namespace clcheck
