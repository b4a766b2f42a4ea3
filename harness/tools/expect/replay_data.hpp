#pragma once

#include "engine/replay/launchers.hpp"
#include "intercept/session/expectation_files.hpp"

namespace clcheck {

struct ReplayedData {
    RunResult run;
    std::string obstacle;  ///< Why the replays have not come to their end.
};

using ReplayWork = std::function<void(const ReplayContext&)>;

/// The run has the data's mismatch and output, if it has one.
void traceProgramData(const ReplayContext& context);

/// Does the work on a program's data in a worker, on the device with the name of the program's. This process must not
/// have used OpenCL.
ReplayedData replayData(const RecordedData& data, RunResult run, const RunSettings& settings,
                        const ReplayWork& work = traceProgramData);

}  // namespace clcheck
