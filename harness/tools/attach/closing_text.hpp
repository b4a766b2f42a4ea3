#pragma once

#include <string>

#include "reports/terminal.hpp"
#include "tools/exec/session_results.hpp"

namespace clcheck {

/// The findings that the program has not shown, each fault once. It has shown no warnings if `listsWarnings`.
std::string renderUntoldRuns(const SessionResults& results, bool listsWarnings, TerminalStyle style);

/// Whether there is a finding that should fail a test, and has not.
bool hasUntoldFailure(const SessionResults& results);

/// What was silenced, and what was checked and what not.
std::string renderExtent(const SessionResults& results);

}  // namespace clcheck
