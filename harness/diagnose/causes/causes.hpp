#pragma once

#include <span>

#include "core/results/result.hpp"

namespace clcheck {

/// Fills `causes` anew. Each finding goes into exactly one, except a warning that something was not checked.
void findCauses(RunResult& run);

/// The same for the runs of one program. A cause that spans runs is in each, with one message and place.
void findProgramCauses(std::span<RunResult> runs);

/// Whether `exec` made the run, so that it may share causes with those beside it.
inline bool isPartOfProgram(const RunResult& run) {
    return run.caseFile.empty();
}

}  // namespace clcheck
