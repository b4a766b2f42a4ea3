#pragma once

#include "tools/mutate/mistakes.hpp"

namespace clcheck::mutate {

struct SwitchedVerdicts {
    /// For each candidate, a kind that `clcheck run` is sure to fail it for. None says nothing.
    std::vector<std::optional<Kind>> kinds;
    std::size_t builds = 0;
};

/// Tries candidates that have choices in a few shared builds, with guards in place of the checks. `unchanged` is the
/// variant's ordinary run.
SwitchedVerdicts trySwitched(const fix::Subject& subject, const Variant& variant, const RunResult& unchanged,
                             std::span<const fix::Candidate> candidates);

}  // namespace clcheck::mutate
