#pragma once

#include "compiler/analysis/influence.hpp"
#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// Whether a loop may go on until another work-item, another kernel or the host has written something.
bool mayPoll(const KernelPlan& plan, const Influence& influence);

}  // namespace clcheck
