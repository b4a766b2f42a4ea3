#include "engine/recording/image_constants.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/error.hpp"

namespace clcheck {

const NamedConstant& constantWithValue(Constants constants, std::uint32_t value) {
    const auto found = std::ranges::find(constants, value, &NamedConstant::value);
    return found != constants.end()
               ? *found
               : throw Error(fmt::format("a case cannot hold an image with {:#x} in its format", value));
}

}  // namespace clcheck
