#pragma once

#include <span>

#include "core/results/result.hpp"

namespace clcheck {

/// The rules that were really looked for, which can be fewer than were asked for.
struct ChecksMade {
    CheckSet wholly = CheckSet::none();
    CheckSet atAll = CheckSet::none();  ///< Also those that were made only in some runs, launches or places.

    [[nodiscard]] CheckSet inPart() const;
};

/// Whether the kind is looked for by the checked kernel.
bool isKernelCheck(Kind kind);

/// The kinds and rules that the run's `unchecked/kind` findings name as their `object`, silenced ones too.
std::vector<Selector> checksLostIn(const RunResult& run);

ChecksMade checksMadeIn(const RunResult& run);

/// A run that was left out, or whose kernel did not run, takes nothing from what the others have checked.
ChecksMade checksMadeIn(std::span<const RunResult> runs);

}  // namespace clcheck
