#pragma once

#include "core/results/finding.hpp"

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

}  // namespace clcheck
