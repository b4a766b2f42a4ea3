#include <fmt/core.h>

#include "diagnose/advice/advice.hpp"
#include "diagnose/advice/source_queries.hpp"

namespace clcheck {

void adviseOnDivergence(Finding& finding, const FaultContext& context) {
    const SourceFacts& facts = context.source.facts;
    const auto point = std::ranges::find(facts.syncPoints, finding.location, &SyncPoint::location);
    if (point == facts.syncPoints.end()) {
        return;
    }
    const Construct* around = divergentAround(facts, point->spot);
    const EarlyExit* exit = exitBefore(facts, point->spot);
    if (around != nullptr && around->form == Construct::Form::Branch) {
        finding.notes.push_back({"this test differs between the work-items of a group", around->location});
        finding.help = fmt::format(
            "all work-items of a group must reach it: move it out of `if ({})`, and guard only the work on either side",
            around->condition);
    } else if (around != nullptr) {
        finding.origin = originOf(Mistake::DivergentLoop, around->location);
        finding.help = "count the passes with values that the whole group shares, and guard the work inside the loop";
    } else if (exit != nullptr) {
        finding.origin = originOf(Mistake::EarlyExit, exit->location, {}, {exit->keyword});
        finding.help = exit->keyword == "return"
                           ? "let them stay: guard each access to global memory instead, and have them store a neutral "
                             "value in their part of local memory"
                           : "let them stay in the loop: set a flag instead, and skip only the work while it is set";
    }
}

}  // namespace clcheck
