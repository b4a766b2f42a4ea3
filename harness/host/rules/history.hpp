#pragma once

#include "host/model/launch.hpp"
#include "model/program.hpp"

namespace clcheck::host {

/// Adds to a kernel's finding the line that launched it, and the history of the argument that it is about.
void addHostNotes(Finding& finding, const Launch& launch, const KernelSignature& kernel);

/// `unwritten` is the part of what `reader` reads that nothing wrote, from the start of the memory object.
Finding readBackUnwritten(const Command& reader, const Memory& memory, const Region& unwritten);

}  // namespace clcheck::host
