#include "layer/model/launch_witness.hpp"

#include "host/rules/history.hpp"
#include "layer/hooks/intercept.hpp"
#include "layer/model/shared_model.hpp"
#include "layer/settings.hpp"

namespace clcheck::layer {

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

void LaunchWitness::complete(const KernelSignature& kernel, std::vector<Finding>& findings) const {
    if (!state_) {
        return;
    }
    const host::Launch& launch = *state_->launch;
    const Model model;
    // First, so that a buffer's history is that from before this launch.
    for (Finding& finding : findings) {
        addHostNotes(finding, launch, kernel);
    }
    for (Finding& finding : model.checker().endLaunch(launch, kernel, {})) {
        if (settings().session.checks.covers(finding)) {
            addHostNotes(findings.emplace_back(std::move(finding)), launch, kernel);
        }
    }
}

}  // namespace clcheck::layer
