#pragma once

#include "reports/terminal.hpp"

namespace clcheck {

/// The run's causes, and then the findings that are in none. A cause whose root is in one of `others` gets two lines.
std::string renderCauses(const RunResult& run, std::span<const RunResult> others, TerminalStyle style);

}  // namespace clcheck
