#pragma once

#include <memory>

#include "core/process/mailbox.hpp"
#include "core/process/process_tree.hpp"
#include "core/process/worker.hpp"
#include "tools/explore/challenge.hpp"
#include "tools/explore/search_space.hpp"
#include "tools/explore/trial.hpp"
#include "tools/run/job.hpp"

namespace clcheck {

/// Runs the inputs of a search in one worker process, and turns its crash or its hang into a fault of the input.
/// The next input then gets a new worker. This process must not have used OpenCL.
class TrialWorker {
public:
    /// `settings` have a timeout.
    TrialWorker(const SearchSpace& space, const RunSettings& settings, DeviceChoice device, Challenge challenge = {});
    ~TrialWorker() { stop(); }
    TrialWorker(const TrialWorker&) = delete;
    TrialWorker& operator=(const TrialWorker&) = delete;

    /// Empty when the deadline or an interruption comes first.
    std::optional<TrialOutcome> run(const Trial& trial, Clock::time_point deadline);
    /// Before other jobs run.
    void stop();

    /// Null until an input with this variant's builds has run.
    [[nodiscard]] const std::vector<KernelSignature>* signaturesOf(const Variant& variant) const;
    [[nodiscard]] std::size_t builds() const { return signatures_.size(); }

    std::function<void()> onWaiting;
    /// By output, the absolute limit on the case's own input. Set it before the first input runs.
    std::map<std::string, double> ownAbsoluteLimits;

private:
    void serve(const Channel& channel) const;

    const SearchSpace& space_;
    const RunSettings& settings_;
    DeviceChoice device_;
    Challenge challenge_;
    std::optional<Mailbox> orders_;
    std::optional<ProcessTree> processes_;
    std::unique_ptr<Worker> worker_;
    std::map<std::string, std::vector<KernelSignature>> signatures_;
};

}  // namespace clcheck
