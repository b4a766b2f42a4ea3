#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "core/results/finding.hpp"

namespace clcheck {

/// What `clcheck trace` is asked for. With neither an element nor a work-item, it is the worst wrong element.
struct TraceRequest {
    std::string element;
    std::optional<WorkItem> workItem;
    std::size_t launch = 0;  ///< From 1; 0 when none is named.
    std::size_t mostSteps = 2000;
};

}  // namespace clcheck
