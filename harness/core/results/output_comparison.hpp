#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/data/array.hpp"
#include "core/data/tolerance.hpp"
#include "core/results/finding_kind.hpp"
#include "core/results/output_excerpt.hpp"

namespace clcheck {

/// A hypothesis about a mismatch that the data bears out.
struct Explanation {
    std::string id;       ///< Stable, such as "wrapped" or "row-pitch".
    std::string summary;  ///< A few words, such as "transposed".
    std::string message;
    double share = 0;                   ///< Of the mismatching elements, from 0 to 1.
    std::vector<Kind> possibleCauses;   ///< The kinds of finding that can have this effect.
    std::vector<std::size_t> suspects;  ///< Indices into the run's findings, likeliest first.
};

/// One compared buffer.
struct OutputComparison {
    std::string name;
    Array actual;
    Array expected;                       ///< Without bytes when the case gives no right answer.
    std::vector<std::uint8_t> wrong;      ///< Per element, 1 where it differs. Empty when none does.
    std::vector<std::uint8_t> unwritten;  ///< Per element, 1 where nothing wrote. Empty when all were written.
    std::uint64_t mismatches = 0;
    std::string tolerance;      ///< In words, such as "exact" or "4 ULP".
    Tolerance limits;           ///< What was applied, with the type's defaults filled in.
    std::size_t rowLength = 0;  ///< The elements of each row that are data, when rows are padded.
    bool holdsStructs = false;  ///< The arrays are then of bytes, and their last dimension is the struct's size.
    std::vector<Explanation> explanations;
    /// Takes the place of the bytes and the two masks once the output is condensed. `actual` keeps type and shape.
    std::optional<OutputExcerpt> excerpt;
    /// Per scalar, the error that is allowed, in place of `limits`. Empty unless the tolerance is derived.
    std::vector<double> allowed;
    /// In sentences, how the tolerance was derived or why it could not be. Empty where the limits were enough.
    std::string toleranceReason;
    double errorInDouble = 0;      ///< The largest among wrong elements that are also wrong when run in double.
    bool hasUnheldValues = false;  ///< The type cannot hold some right values, whatever `mismatches` says.
};

}  // namespace clcheck
