#pragma once

#include "engine/replay/replay.hpp"

namespace clcheck {

/// A NaN or an infinity in an output.
struct NonFiniteValue {
    std::size_t buffer = 0;
    std::size_t byte = 0;
    Scalar type = Scalar::Float;
    unsigned floatClass = 0;
};

/// Leaves out those that are expected. `contents` has outputs by the index of their buffer.
std::vector<NonFiniteValue> nonFiniteOutputs(const Recording& recording,
                                             const std::map<std::size_t, std::vector<std::byte>>& contents);

/// With stand-ins for the NaNs and infinities that the host gives. Empty when it gives none.
std::optional<Recording> withFiniteInputs(const Recording& recording);

}  // namespace clcheck
