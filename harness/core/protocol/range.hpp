#pragma once

#include <array>
#include <optional>

namespace clcheck {

struct Range {
    unsigned dimensions = 1;
    std::array<std::size_t, 3> global{1, 1, 1};
    std::array<std::size_t, 3> offset{0, 0, 0};
    std::optional<std::array<std::size_t, 3>> local;  ///< The driver chooses when there is none.
    bool isTask = false;                              ///< From clEnqueueTask, whose event has a type of its own.

    [[nodiscard]] std::size_t workItems() const { return global[0] * global[1] * global[2]; }
};

}  // namespace clcheck
