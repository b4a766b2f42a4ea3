#pragma once

#include <cstddef>
#include <vector>

#include "core/data/element_type.hpp"

namespace clcheck {

/// The contents of a buffer, laid out as on the device.
struct Array {
    ElementType type;
    std::vector<std::size_t> shape;  ///< In elements, slowest dimension first.
    std::vector<std::byte> bytes;

    [[nodiscard]] std::size_t elementCount() const { return bytes.size() / type.size(); }
};

}  // namespace clcheck
