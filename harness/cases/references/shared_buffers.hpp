#pragma once

#include <string>
#include <vector>

#include "cases/read/variant.hpp"

// Passes data between the recording of a variant and that of the kernel that is its reference. Buffers go by their
// names, and may differ in type, lanes and pitch.
namespace clcheck {

/// Gives `reference`, which was made from `referenceVariant`, the inputs of `subject`. Throws CaseError.
void shareInputs(const Recording& subject, const Variant& referenceVariant, Recording& reference);

/// What the two are given differently, in words such as "`gain` is 2 there, and 3 here".
std::vector<std::string> differencesInInputs(const Recording& subject, const Recording& reference);

/// Makes `bytes`, the last contents of `given`, the expected ones of `output`.
/// Throws Error when the two buffers do not fit each other.
void expectContents(RecordedBuffer& output, const RecordedBuffer& given, const std::vector<std::byte>& bytes);

/// The scalars of `given`, where `output` has them. Neither holds structs.
std::vector<double> scalarsFor(const RecordedBuffer& output, const RecordedBuffer& given,
                               const std::vector<double>& scalars);

}  // namespace clcheck
