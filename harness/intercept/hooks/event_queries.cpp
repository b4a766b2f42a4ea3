#include "intercept/hooks/event_queries.hpp"

#include <algorithm>

#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/callbacks/thread_activity.hpp"
#include "intercept/launch/deferred_launches.hpp"

namespace clcheck::layer {
namespace {

/// What is attached to an event that is asked about before anything has waited for it.
struct StatusQueries {
    static constexpr auto owner = host::ObjectType::Event;

    std::vector<host::CallSite> sites;
    bool isKnownToBeOver = false;
};

bool isOutstanding(const host::Command& command) {
    const Model model;
    return !command.tick.isComplete();
}

}  // namespace

void followStatusQuery(Call& call, cl_event event, cl_int& status) {
    constexpr std::size_t mostSites = 8;
    const auto command = detailsOf<host::CommandPointer>(event);
    const auto queries = command && isOutstanding(**command) ? attach<StatusQueries>(event) : nullptr;
    if (!queries) {
        return;
    }
    const bool mayBeTooEarly = status == CL_COMPLETE && call.pauseBefore() < deliberatePause && !insideCallback();
    const host::CallSite site = call.site();
    if (const Model model; queries->sites.size() < mostSites && std::ranges::count(queries->sites, site) == 0) {
        queries->sites.push_back(site);
        // It could as well be running still. A program that needs it to be over will ask again, or wait.
        status = mayBeTooEarly && !queries->isKnownToBeOver && (*command)->queue != nullptr ? CL_RUNNING : status;
    }
    if (status <= CL_COMPLETE) {
        collectFinishedLaunches();
        Model().checker().wait((*command)->clock, site);
    }
}

void followProfilingQuery(cl_event event) {
    const Model model;
    const auto* command = model.objects().detailsOf<host::CommandPointer>(event);
    if (const auto queries = command != nullptr && isOutstanding(**command) ? attach<StatusQueries>(event) : nullptr) {
        queries->isKnownToBeOver = true;
    }
}

}  // namespace clcheck::layer
