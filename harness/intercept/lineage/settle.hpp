#pragma once

#include "driver/devices/opencl.hpp"
#include "intercept/lineage/lineage.hpp"
#include "intercept/model/memory.hpp"

namespace clcheck::layer {

/// Needs the model's lock.
Lineage& lineageOf(host::Storage& storage);
/// Takes the lock itself.
Lineage copyOfLineage(host::Storage& storage);

/// Where a command stands in its queue, so that what it will meet can be read.
struct CommandPlace {
    cl::CommandQueue queue;
    std::vector<cl::Event> waitFor;
    bool isHeldUp = false;
};

/// All that the object's storage holds. Throws as the next does.
RecordedBuffer readContents(const host::Memory& memory, cl_mem handle, const CommandPlace& place);

/// Copies what the lineage lacks of the object's present contents, and gives its last step. With `startsAnew`, earlier
/// steps are dropped. Throws Error, with the reason in words, and cl::Error.
StepPointer settleLineage(const host::Memory& memory, cl_mem handle, const CommandPlace& place,
                          bool startsAnew = false);

}  // namespace clcheck::layer
