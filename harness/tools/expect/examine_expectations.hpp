#pragma once

#include "intercept/session/expectation_files.hpp"

namespace clcheck {

struct Examination {
    OutputDetail detail = OutputDetail::Summary;
    bool replays = true;   ///< Without replays there is no storing line, suspect or trace.
    bool compares = true;  ///< Whether `mismatch` is among the checks that the user wants.
};

/// Gives a run with the finding, the explained output and the traces. Its places are still those of the layer.
/// `earlier` are the findings of the program's launches. This process must not have used OpenCL.
RunResult examineExpectation(UnmetExpectation unmet, const Examination& examination,
                             const std::vector<RunResult>& earlier);

}  // namespace clcheck
