#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

namespace clcheck {

/// What messages say about the launch in which a fault happened.
struct LaunchSizes {
    std::array<std::size_t, 3> global{1, 1, 1};
    std::array<std::size_t, 3> offset{0, 0, 0};
    std::optional<std::array<std::size_t, 3>> local;
    std::vector<std::size_t> argumentSizes;  ///< In bytes, of buffers and local memory.
};

}  // namespace clcheck
