#pragma once

#include "intercept/failures/transfers.hpp"
#include "intercept/hooks/call.hpp"

// What the hooks of transfers, copies, fills and maps have in common.

namespace clcheck::layer {

/// For a write that the driver should refuse, in case it does not.
void expectUnfollowedWrite(Call& call, cl_mem handle);

/// Adds the part to the command. Returns false, and adds nothing, unless it lies within a memory object of the model.
bool touch(Call& call, cl_mem handle, const host::Part& part, host::Touch::Way way);

/// Reports a box that runs past the host's memory. If that is certain, it returns the sides of what fits, and refuses
/// the call if nothing does.
std::optional<Triple> clipToHost(Call& call, const void* pointer, const Box& box);

/// That memory may be a memory object's too, or shared virtual memory.
void useHostMemory(Call& call, const void* pointer, const Box& box, bool fillsHost);

}  // namespace clcheck::layer
