#pragma once

#include "host/failures/transfers.hpp"
#include "layer/host/call.hpp"

// What the hooks of transfers, copies, fills and maps have in common.

namespace clcheck::layer {

/// Adds the part to the command. Returns false, and adds nothing, unless it lies within a memory object of the model.
bool touch(Call& call, cl_mem handle, const host::Part& part, host::Touch::Way way);

/// Reports a box that runs past the host's memory, and returns the sides of what fits. If nothing does, the call is
/// refused.
std::optional<host::Triple> clipToHost(Call& call, const void* pointer, const host::Box& box);

void useHostMemory(Call& call, const void* pointer, const host::Box& box, bool fillsHost);

/// For a command that was accepted, and whose one touch the host gets to see.
void checkReadBack(Call& call, cl_mem handle);

}  // namespace clcheck::layer
