#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// Most kernels give each work-item a range of the output to itself. While every access stays in its work-item's
/// range there can be no race, and that is far cheaper to test than race cells are to keep.
/// Gives the range when the accesses to the object look like that.
std::optional<OwnRange> guessOwnRange(const KernelCode& code, const Object& object,
                                      const std::array<std::uint64_t, 3>& idLimit);

/// Whether it is certain that each work-item touches only the buffer's element with its own global id.
bool isTouchedElementwise(const KernelPlan& plan, const Object& object);

}  // namespace clcheck
