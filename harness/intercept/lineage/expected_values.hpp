#pragma once

#include <clcheck/expect.h>

#include "core/results/output_comparison.hpp"
#include "engine/recording/recording.hpp"

// Reads what a program gives to `clcheck_expect`.
namespace clcheck::layer {

/// The type, shape and tolerance of the data, without contents. `parameter` gives the type if the program does not.
/// Throws Error for what does not fit.
RecordedBuffer describeExpected(const clcheck_expectation& expectation, const Parameter* parameter);

/// How many bytes `expected` has. Throws Error.
std::size_t expectedBytesOf(const clcheck_expectation& expectation, const RecordedBuffer& data);

struct Compared {
    OutputComparison output;
    std::optional<Finding> mismatch;
};

/// Small integers are denormals or NaNs as floats, and as such all agree with each other.
bool mayDifferAsIntegers(const OutputComparison& output);

/// Where the type of `actual` cannot hold what is expected, both are compared as doubles. Gives `data` its `expected`.
Compared compareWithExpected(const clcheck_expectation& expectation, RecordedBuffer& data);

}  // namespace clcheck::layer
