#pragma once

#include "engine/replay/run_record.hpp"
#include "intercept/session/expectation_files.hpp"

namespace clcheck {

struct ReplayedData {
    RunResult run;
    std::string obstacle;  ///< Why the replays have not come to their end.
};

/// Runs the tracer on a program's data in a worker, on the device with the name of the program's. `run` has the data's
/// mismatch and output, if it has one. This process must not have used OpenCL.
ReplayedData replayData(const RecordedData& data, RunResult run, const RunSettings& settings);

}  // namespace clcheck
