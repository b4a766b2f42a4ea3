#pragma once

#include <cstdint>
#include <vector>

#include "core/results/finding.hpp"

namespace clcheck {

/// Which ids of one dimension a kernel asks for.
struct AxisUse {
    bool tellsGroupsApart = false;  ///< It asks for the global id or the group's.
    bool asksLocalId = false;
    bool asksSize = false;
    Location firstQuery;
};

/// A size that the kernel's code sets against the global id of one dimension.
struct AxisExtent {
    unsigned axis = 0;
    int parameter = -1;       ///< The scalar or the image that gives it.
    std::uint64_t value = 0;  ///< Without a parameter the size itself, and with an image the coordinate.
    Location location;
};

/// What a kernel's code says about the launches that suit it.
struct IdUse {
    bool suitsAnyLaunch = true;  ///< It asks how many dimensions there are, or its use of ids is not known.
    std::vector<AxisUse> axes;   ///< Three, unless it suits any launch.
    std::vector<AxisExtent> extents;
    Location repeatedStore;  ///< One to global memory, unless atomics may be handing out the work.
};

}  // namespace clcheck
