#pragma once

#include "tools/fix/patch/patch.hpp"
#include "tools/fix/subject.hpp"

namespace clcheck::mutate {

struct PlannedRun {
    fix::Files files;  ///< Those that differ from the user's.
    Overrides input;
};

/// What `clcheck run` gives for each, in their order. Those for which the time is up first are skipped.
std::vector<JobOutcome> runOrdinarily(const fix::Subject& subject, const RunSettings& settings,
                                      const std::vector<PlannedRun>& runs, const std::string& activity);

/// The settings for a mutant, given the run without one: it only has to say whether it fails, and may hang.
RunSettings settingsForMutants(const fix::Subject& subject, const Variant& variant, const RunResult& unchanged);

}  // namespace clcheck::mutate
