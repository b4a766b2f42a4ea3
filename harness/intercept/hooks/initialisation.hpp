#pragma once

#include "intercept/hooks/call.hpp"
#include "intercept/objects/buffer_record.hpp"

namespace clcheck::layer {

// Follows every way in which the host initialises a buffer or an image.

/// For a new object that owns its memory.
void trackInitialisation(const void* handle, const host::Memory& memory, cl_context context);
/// For memory that can be written in ways that the model does not see. The handle may be anything.
void stopTrackingInitialisation(const void* handle);

/// For a command whose touches are complete.
void followWrites(Call& call);
/// For a command that may write any byte of these. Call it from `beforeDriver`.
void followWholeWrites(Call& call, const std::vector<const void*>& handles, bool isBehindOwnCommand = false);
/// For a launch that writes each of these bytes or pixels. Call it from `beforeDriver`.
void followProvenWrite(Call& call, const std::shared_ptr<BufferRecord>& record, const Region& written);

/// For a command that was accepted, and whose first touch the host gets to see.
void checkReadBack(Call& call, cl_mem handle);

}  // namespace clcheck::layer
