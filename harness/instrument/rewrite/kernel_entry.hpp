#pragma once

#include "instrument/rewrite/rewriter.hpp"

namespace clcheck {

/// What the checked kernel has beyond the user's: parameters for the log and the shadows, and code that sets up
/// the work-item's state.
struct KernelEntry {
    std::string attributes;
    std::string parameters;
    std::string prologue;
};

KernelEntry buildKernelEntry(Rewriter& rewriter);
/// The members of clc_state that describe this kernel's objects.
std::string objectFields(const Rewriter& rewriter);

}  // namespace clcheck
