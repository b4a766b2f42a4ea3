#pragma once

#include <span>
#include <string>

#include "core/results/result.hpp"

namespace clcheck {

struct TerminalStyle {
    bool color = false;
    bool showsAllSites = false;  ///< Each finding in full, after its cause.
    bool offersAllSites = true;  ///< Not where the user has no command line of ours.
};

/// Colour when the file descriptor is a terminal, unless NO_COLOR is set or TERM is "dumb".
TerminalStyle terminalStyleFor(int descriptor, bool showsAllSites = false);

/// One diagnostic, quoting `run.sources`. It ends with an empty line.
std::string renderFinding(const Finding& finding, const RunResult& run, TerminalStyle style);

/// A heading, the kernel's printf output, the causes and why the run failed. Empty when there is nothing to tell.
std::string renderRun(const RunResult& run, TerminalStyle style);

/// Each run in turn. A cause that kernels of one program share is told once.
std::string renderRuns(std::span<const RunResult> runs, TerminalStyle style);

/// The closing table of variants, what was checked and silenced, outputs that differ between devices, and the totals.
std::string renderSummary(std::span<const RunResult> runs, TerminalStyle style);

}  // namespace clcheck
