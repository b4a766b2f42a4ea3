#pragma once

#include "cases/read/make_recording.hpp"

namespace clcheck {

/// As makeRecording, for a variant that is the reference of `subject`, and on the inputs of that. Throws CaseError.
Recording makeReferenceRecording(const Variant& reference, const std::vector<KernelSignature>& signatures,
                                 std::size_t largestBuffer, const VariantPrograms& sources, const Recording& subject);

/// For each parameter that `recording` has given an argument of another name, such as "`in` gets `src`".
std::vector<std::string> pairingsByOrder(const Variant& reference, const Recording& recording,
                                         const Recording& subject);

}  // namespace clcheck
