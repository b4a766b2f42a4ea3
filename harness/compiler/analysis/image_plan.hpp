#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// Decides which images get race cells and a map of written pixels.
void planImageShadows(KernelPlan& plan);

/// The indices of the kernel's arguments that an image can be.
std::set<unsigned> argumentsBehind(const KernelCode& code, const clang::Expr* image);

}  // namespace clcheck
