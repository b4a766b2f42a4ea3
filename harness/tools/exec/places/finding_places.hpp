#pragma once

#include <algorithm>

#include "core/results/result.hpp"

namespace clcheck {

/// Every place in source text that a finding names, its own first.
inline std::vector<Location*> sourcePlacesOf(Finding& finding) {
    std::vector<Location*> places{&finding.location};
    for (Note& note : finding.notes) {
        places.push_back(&note.location);
    }
    if (finding.origin) {
        places.push_back(&finding.origin->location);
    }
    if (finding.race) {
        places.insert(places.end(), {&finding.race->first.location, &finding.race->second.location});
    }
    for (Location& feeder : finding.fedBy) {
        places.push_back(&feeder);
    }
    return places;
}

inline std::vector<Location*> placesOfTraces(RunResult& run) {
    std::vector<Location*> places;
    const auto add = [&](Trace& trace) {
        std::ranges::transform(trace.steps, std::back_inserter(places), [](TraceStep& step) { return &step.location; });
    };
    add(run.trace);
    std::ranges::for_each(run.furtherTraces, add);
    return places;
}

/// Those of its findings, silenced or not, and of its traces.
inline std::vector<Location*> sourcePlacesOf(RunResult& run) {
    std::vector<Location*> places = placesOfTraces(run);
    for (auto* findings : {&run.findings, &run.silenced}) {
        for (Finding& finding : *findings) {
            std::ranges::copy(sourcePlacesOf(finding), std::back_inserter(places));
        }
    }
    return places;
}

}  // namespace clcheck
