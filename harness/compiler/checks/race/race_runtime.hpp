#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// Whether any buffer or variable in this space has race cells that are no ledgers.
bool hasCells(const KernelPlan& plan, AddressSpace space);
bool imagesHaveCells(const KernelPlan& plan);

/// The source of the functions that the kernel's cells and ledgers need.
std::string raceRuntimeFor(const KernelPlan& plan);

}  // namespace clcheck
