#pragma once

#include "compiler/frontend/syntax_tree.hpp"
#include "core/protocol/request.hpp"

namespace clcheck {

std::vector<const clang::FunctionDecl*> kernelsOf(const SyntaxTree& tree);
std::vector<KernelSignature> describeKernels(const SyntaxTree& tree, const InstrumentRequest& request);

}  // namespace clcheck
