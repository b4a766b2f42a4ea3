#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// Decides which objects get race cells.
void planRaceCells(KernelPlan& plan);
/// Lengthens the cells and ledgers for the checks that keep a word in them.
void planExtraWords(KernelPlan& plan);
/// Decides which objects get a map of what was written.
void planWrittenMaps(KernelPlan& plan);
bool checksUnwrittenReads(const KernelPlan& plan);

/// The cell, its witnesses and the marks of async copies; see runtime/race_touch.h and race_access.cl.
unsigned cellWordsFor(const Object& object, Form form);
/// The address space of an object's map and race cells.
AddressSpace shadowSpace(const Object& object);
std::uint64_t privateMapWords(const Object& object);

}  // namespace clcheck
