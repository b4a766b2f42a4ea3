#pragma once

#include "core/results/trace.hpp"
#include "diagnose/trace/history.hpp"

namespace clcheck::trace {

/// Exact, and as C would take it.
std::string numberText(const void* bits, Scalar scalar);
/// With its place, value and operands, and the element that it stores to.
TraceStep describe(Step step);
/// The element that a load or a store touches, such as "dst[3, 118]". Empty for a plain variable.
std::string elementOf(Step step);
/// Such as "work-item (3, 118, 0) of launch 2 (`blur`)".
std::string workerText(const TracedLaunch& launch, std::uint32_t worker);
/// Whether it only hands a variable or a constant to a parameter, or is a parameter of the kernel.
bool isMereName(Step step);

}  // namespace clcheck::trace
