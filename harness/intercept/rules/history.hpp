#pragma once

#include "core/protocol/program.hpp"
#include "intercept/model/launch.hpp"

namespace clcheck::host {

/// Adds to a kernel's finding the line that launched it, and the history of the argument that it is about.
void addHostNotes(Finding& finding, const Launch& launch, const KernelSignature& kernel);

/// For when no more can follow: whether the part looks like the whole, with its size in the wrong unit.
std::optional<Finding> checkWholeTransfer(const Storage& storage, const FirstPart& part);

/// `parameter` is empty unless the reader is a launch.
Finding blankImageRead(const Command& reader, const Memory& image, const std::string& parameter);

/// `unwritten` is the part of what `reader` reads that nothing wrote, from the start of the memory object.
Finding readBackUnwritten(const Command& reader, const Memory& memory, Span hull, std::size_t byteCount);

}  // namespace clcheck::host
