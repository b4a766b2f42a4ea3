#pragma once

#include "reports/terminal.hpp"

namespace clcheck {

/// Those that were tried and not noticed.
std::vector<const Mutant*> survivorsOf(const RunResult& run);

/// Such as "92.5%". It is rounded down, so that it never seems to reach a limit that it misses.
std::string percentText(double percent);

/// Such as "notices 37 of 40 mistakes (92.5%)". Empty without a score.
std::string scoreInWords(const RunResult& run);

/// The survivors at their lines, and the score. Empty for a run that is not from `mutate`.
std::string renderMutants(const RunResult& run, TerminalStyle style);

}  // namespace clcheck
