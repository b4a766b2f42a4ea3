#include "layer/model/launch_witness.hpp"

#include "host/failures/launches.hpp"
#include "host/rules/history.hpp"
#include "layer/hooks/intercept.hpp"
#include "layer/model/shared_model.hpp"
#include "layer/settings.hpp"

namespace clcheck::layer {
namespace {

host::Footprint footprintOf(const TouchedMemory& touched, const host::Memory& memory) {
    host::Footprint footprint{.argument = touched.argument, .isWrite = touched.isWrite, .location = touched.location};
    for (const auto& [begin, end] : touched.spans) {
        memory.image ? memory.image->appendPixels({begin, end}, footprint.region)
                     : footprint.region.append({begin, end});
    }
    return footprint;
}

}  // namespace

struct LaunchWitness::State : std::enable_shared_from_this<State> {
    explicit State(std::shared_ptr<host::Launch> enqueued) : launch(std::move(enqueued)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        contained([&] {
            const Model model;
            model.checker().endLaunch(*std::exchange(launch, nullptr), {}, {});
        });
    }

    static State*& offered() {
        thread_local State* state = nullptr;
        return state;
    }

    std::shared_ptr<host::Launch> launch;
    std::vector<std::size_t> wanted;
    State* outer = nullptr;  ///< A driver may run a callback, which launches, within a launch.
};

LaunchWitness LaunchWitness::current() {
    LaunchWitness witness;
    witness.state_ = State::offered() == nullptr ? nullptr : State::offered()->shared_from_this();
    return witness;
}

LaunchWitness LaunchWitness::offer(std::shared_ptr<host::Launch> launch) {
    LaunchWitness witness;
    witness.state_ = std::make_shared<State>(std::move(launch));
    witness.state_->outer = std::exchange(State::offered(), witness.state_.get());
    return witness;
}

void LaunchWitness::withdraw() const {
    if (state_) {
        State::offered() = state_->outer;
    }
}

std::string_view LaunchWitness::sitePlaceholder() const {
    return state_ ? *state_->launch->command->site.placeholder : std::string_view();
}

bool LaunchWitness::reportFalseHandle(const KernelSignature& kernel) const {
    const auto finding = state_ ? checkAcceptedHandles(*state_->launch, kernel) : std::nullopt;
    if (finding) {
        Model()->record({.finding = *finding, .standing = HostRecord::Standing::Ignored});
    }
    return finding.has_value();
}

std::vector<std::size_t> LaunchWitness::wantedFootprints(const KernelSignature& kernel) const {
    return state_ ? state_->wanted = Model().checker().planFootprints(*state_->launch, kernel)
                  : std::vector<std::size_t>{};
}

void LaunchWitness::complete(const KernelSignature& kernel, std::span<const TouchedMemory> touched,
                             std::vector<Finding>& findings) const {
    if (!state_) {
        return;
    }
    host::Launch& launch = *state_->launch;
    std::vector<host::Footprint> footprints;
    for (const TouchedMemory& part : touched) {
        host::LaunchArgument& argument = launch.arguments.at(part.argument);
        footprints.push_back(footprintOf(part, argument.memory.value()));
    }
    for (const std::size_t index : state_->wanted) {
        // An image's leave out what a sampler reads with float coordinates.
        launch.arguments[index].hasFootprints = !touched.empty() && !launch.arguments[index].memory->image;
    }
    const Model model;
    // First, so that a buffer's history is that from before this launch.
    for (Finding& finding : findings) {
        addHostNotes(finding, launch, kernel);
    }
    for (Finding& finding : model.checker().endLaunch(launch, kernel, footprints)) {
        if (settings().session.checks.covers(finding)) {
            addHostNotes(findings.emplace_back(std::move(finding)), launch, kernel);
        }
    }
}

}  // namespace clcheck::layer
