#pragma once

#include "reports/terminal.hpp"

namespace clcheck {

/// Each trace of the run under a heading, as a tree of steps. Empty when it has none.
std::string renderTraces(const RunResult& run, TerminalStyle style);

}  // namespace clcheck
