#pragma once

#include "compiler/analysis/kernel_code.hpp"
#include "runtime/layout.h"

namespace clcheck {

/// What an atomic, a fence or a barrier orders. What is not a constant counts as the strongest.
struct Synchronization {
    bool acquires = false;
    bool releases = false;
    unsigned scope = CLC_SCOPE_DEVICE;
    unsigned memories = 0;     ///< Of a fence or a barrier: a bit for each kind of memory; see runtime/layout.h.
    bool isOfOpenCl1 = false;  ///< It promises nothing between groups, though code relies on what devices do.
};

/// Orders nothing for any other node.
Synchronization synchronizationOf(const KernelCode& code, const clang::Stmt* node);

/// Whether the kernel has both sides of a handshake as OpenCL 2.0 defines it.
bool hasHandshakes(const KernelCode& code);

}  // namespace clcheck
