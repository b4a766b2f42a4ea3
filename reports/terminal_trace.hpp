#pragma once

#include "reports/terminal.hpp"

namespace clcheck {

/// Each trace of the run under a heading, as a tree of steps. Empty when it has none.
std::string renderTraces(const RunResult& run, TerminalStyle style);

/// Only the first of all, for a report in which traces are not the point.
std::string renderFirstTrace(std::span<const RunResult> runs, TerminalStyle style);

}  // namespace clcheck
