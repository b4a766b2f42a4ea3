#pragma once

#include "diagnose/faults/messages.hpp"

// Messages about memory that a launch knows by its address.
namespace clcheck {

/// False unless the access went through a stored pointer to a block, or an argument that points into the middle of one.
/// `action` is such as "wrote".
bool describeAddressedBounds(Finding& finding, const Site& site, const FaultContext& context,
                             const std::string& action);

/// As namePart, and for such memory too.
std::string namePartInLaunch(const FaultContext& context, const MemoryObject& object, std::uint64_t offset,
                             std::uint64_t size);

}  // namespace clcheck
