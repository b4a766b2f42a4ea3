#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "model/element_type.hpp"

namespace clcheck {

/// What messages say about the launch in which a fault happened.
struct LaunchSizes {
    std::array<std::size_t, 3> global{1, 1, 1};
    std::array<std::size_t, 3> offset{0, 0, 0};
    std::optional<std::array<std::size_t, 3>> local;
    std::vector<std::size_t> argumentSizes;             ///< In bytes, of buffers and local memory.
    std::vector<std::optional<ElementType>> hostTypes;  ///< Of buffers, where the host has said.
    std::vector<std::array<std::size_t, 3>> imageExtents;
};

}  // namespace clcheck
