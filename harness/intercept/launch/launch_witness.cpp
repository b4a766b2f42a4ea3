#include "intercept/launch/launch_witness.hpp"

#include "intercept/hooks/intercept.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/rules/history.hpp"

namespace clcheck::layer {

struct LaunchWitness::State {
    explicit State(std::shared_ptr<host::Launch> enqueued) : launch(std::move(enqueued)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        contained([&] {
            const Model model;
            if (!isComplete) {
                launch->repeat = nullptr;
                model.checker().endLaunch(launch, {}, {});
            }
            launch = nullptr;
        });
    }

    std::shared_ptr<host::Launch> launch;
    bool isComplete = false;
};

LaunchWitness::LaunchWitness(std::shared_ptr<host::Launch> launch)
    : state_(std::make_shared<State>(std::move(launch))) {}

host::Launch& LaunchWitness::launch() const {
    return *state_->launch;
}

void LaunchWitness::complete(const KernelSignature& kernel, std::span<const std::size_t> recorded,
                             std::span<const TouchedMemory> touched, std::vector<Finding>& findings) const {
    const std::vector<host::Footprint> footprints = footprintsOf(launch(), touched);
    const Model model;
    state_->isComplete = true;
    for (const std::size_t index : recorded) {
        launch().arguments[index].hasFootprints = true;
    }
    // First, so that a buffer's history is that from before this launch.
    for (Finding& finding : findings) {
        addHostNotes(finding, launch(), kernel);
    }
    for (Finding& finding : model.checker().endLaunch(state_->launch, kernel, footprints)) {
        if (settings().session.checks.covers(finding)) {
            addHostNotes(findings.emplace_back(std::move(finding)), launch(), kernel);
        }
    }
}

std::vector<host::Footprint> footprintsOf(const host::Launch& launch, std::span<const TouchedMemory> touched) {
    std::vector<host::Footprint> footprints;
    for (const TouchedMemory& part : touched) {
        const host::Memory& memory = launch.arguments.at(part.argument).memory.value();
        host::Footprint& footprint = footprints.emplace_back(
            host::Footprint{.argument = part.argument, .isWrite = part.isWrite, .location = part.location});
        for (const auto& [begin, end] : part.spans) {
            memory.image ? memory.image->appendPixels({begin, end}, footprint.region)
                         : footprint.region.add({begin, end});
        }
    }
    return footprints;
}

}  // namespace clcheck::layer
