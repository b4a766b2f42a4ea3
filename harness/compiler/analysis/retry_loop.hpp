#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// Whether each round of the loop tries a compare-and-exchange with the value that it has last seen there, and success
/// ends the loop. Such a loop only goes round again when another has written, so it waits for nobody.
bool retriesExchange(const KernelPlan& plan, const clang::Stmt* loop);

}  // namespace clcheck
