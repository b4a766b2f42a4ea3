#pragma once

#include "engine/non_finite/origin_search.hpp"
#include "engine/rounding/runs_in_double.hpp"
#include "tools/run/built_variant.hpp"

namespace clcheck {

/// All builds of a variant's programs, which serve one recording after another.
struct KeptBuilds {
    KeptBuilds(BuiltVariant variant, const DeviceSession& session, RunRecord& record)
        : built(std::move(variant)), context{session, recording, built.programs, record} {}

    BuiltVariant built;
    Recording recording;
    ReplayContext context;
    CheckedLauncher launcher{context};
    RunsInDouble runsInDouble{context.session, built.programs, &context.record};
    SwitchedKernels switchedKernels;
    std::map<std::string, std::string> sources = context.record.result().sources;
};

}  // namespace clcheck
