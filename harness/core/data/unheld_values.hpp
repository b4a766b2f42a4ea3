#pragma once

#include <cstdint>

#include "core/data/number.hpp"

namespace clcheck {

/// The right values that had to be changed by more than rounding to fit an output's type.
struct UnheldValues {
    struct Tally {
        std::uint64_t count = 0;
        Number example = 0;
        Scalar type = Scalar::Float;

        void add(Number number, Scalar scalar);
    };

    Tally beyond;   ///< Outside the type's range, or for an integer type not whole.
    Tally inexact;  ///< Integers that a floating type has too few digits for.
    Tally tiny;     ///< They became 0.

    /// `isInteger` says that it was given as one, and so is meant exactly.
    void note(Number number, Scalar scalar, bool isInteger);
};

/// For a number that is written out without a type. A round one, such as 1e10, is not meant to the last digit.
bool looksLikeInteger(Number number);

}  // namespace clcheck
