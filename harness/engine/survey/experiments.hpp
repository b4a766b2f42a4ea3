#pragma once

#include "diagnose/suspects/launch_survey.hpp"
#include "engine/replay/launchers.hpp"

namespace clcheck {

/// What the checks have found in the kernel.
struct KnownFaults {
    bool hasErrors = false;
    bool mayRace = false;
};

/// Replays the one launch of the recording with one thing changed at a time, and tells of each that changes its result.
/// Throws cl::Error and Error.
void runExperiments(const ReplayContext& context, const suspects::LaunchSurvey& survey, KnownFaults faults,
                    const std::function<void(suspects::Lead)>& tell);

}  // namespace clcheck
