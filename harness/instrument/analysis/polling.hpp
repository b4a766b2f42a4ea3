#pragma once

#include "instrument/analysis/influence.hpp"
#include "instrument/analysis/kernel_plan.hpp"

namespace clcheck {

/// Whether a loop may go on until another work-item, another kernel or the host has written something.
bool mayPoll(const KernelPlan& plan, const Influence& influence);

}  // namespace clcheck
