#pragma once

#include "diagnose/compare/rounding_bounds.hpp"
#include "engine/recording/recording.hpp"

// What can be told of a computation's rounding without running it.
namespace clcheck {

/// For an output of that type.
Precision precisionOf(const Recording& recording, Scalar output);

/// The size of the largest finite number in the buffers that the host gives.
double largestInputOf(const Recording& recording);

/// Of the largest buffer.
std::size_t mostScalarsOf(const Recording& recording);

}  // namespace clcheck
