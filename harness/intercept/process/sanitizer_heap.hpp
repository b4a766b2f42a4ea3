#pragma once

#include <optional>

#include "core/data/region.hpp"

namespace clcheck::layer {

/// Whether the process has AddressSanitizer or ThreadSanitizer, which know the size of each block that they allocate.
bool hasSanitizerHeap();

/// The live block of that sanitizer's heap that holds the address.
std::optional<Span> sanitizerBlockAt(std::size_t address);

}  // namespace clcheck::layer
