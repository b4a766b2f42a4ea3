#pragma once

#include <map>
#include <string>
#include <vector>

#include "cases/read/variant.hpp"
#include "tools/init/skeleton.hpp"

namespace clcheck {

/// How a kernel is probably launched. It is only a first draft for its author to correct.
struct LaunchGuess {
    std::vector<std::string> axes;               ///< The params that span the data, fastest first; may repeat.
    std::size_t dimensions = 1;                  ///< Of the launch.
    std::map<std::string, std::string> scalars;  ///< Expressions for the parameters that look like sizes.
    Shape fixedGroup;                            ///< Empty when the kernel seems to take any group size.
};

LaunchGuess guessLaunch(const SkeletonRequest& request);

Role guessRole(const Parameter& parameter);

ElementType guessPixel(const SkeletonRequest& request, const Parameter& image);

}  // namespace clcheck
