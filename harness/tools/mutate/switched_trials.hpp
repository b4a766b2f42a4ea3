#pragma once

#include "tools/fix/screen/test_bench.hpp"
#include "tools/mutate/mistakes.hpp"

namespace clcheck::mutate {

// `unchanged` is the variant's ordinary run.

fix::BenchRules rulesFor(const fix::Subject& subject, const RunResult& unchanged);

/// A kind that `clcheck run` would fail the mutant for. None says nothing.
std::optional<Kind> failureShownBy(const fix::Score& score, const fix::Subject& subject, const RunResult& unchanged);

struct SwitchedVerdicts {
    std::vector<std::optional<Kind>> kinds;  ///< For each candidate.
    std::size_t builds = 0;
};

/// Tries candidates that have choices in a few shared builds, with guards in place of the checks.
SwitchedVerdicts trySwitched(const fix::Subject& subject, const Variant& variant, const RunResult& unchanged,
                             std::span<const fix::Candidate> candidates);

}  // namespace clcheck::mutate
