#pragma once

#include "reports/terminal.hpp"

namespace clcheck {

/// A sentence for each edit of the run's fix, its diff, what it was tried on, and what is left.
std::string renderFix(const RunResult& run, TerminalStyle style);

}  // namespace clcheck
