#pragma once

#include "engine/checked/checked_launch.hpp"
#include "engine/checked/line_coverage.hpp"
#include "engine/checked/tuning.hpp"

namespace clcheck {

/// Runs the checks that the host has left open, without the stores and the arithmetic that they do not need.
class ResidualScreen {
public:
    /// What it shares with the full check of its kernel.
    struct Kernel {
        const KernelSignature& signature;
        ProgramCache& programs;
        Tuning& tuning;
        ReachedLines& lines;
        const std::shared_ptr<ScratchPool>& pool;
        const std::atomic<bool>& guessesOwnership;
        std::function<LaunchOutcome(CheckedLaunch&, const FittedProgram&, const LaunchShape&, Form)> examine;
    };

    explicit ResidualScreen(Kernel kernel) : kernel_(std::move(kernel)) {}

    /// See CheckedKernel::checkResidue.
    std::optional<LaunchOutcome> check(const cl::CommandQueue& queue, const std::vector<Argument>& arguments,
                                       const Range& range, const Settlement& settlement, LaunchOptions options);

private:
    struct Attempt;

    [[nodiscard]] bool isDue();
    [[nodiscard]] bool hasNewLines(const Settlement& settlement) const;
    std::optional<LaunchOutcome> screen(const Attempt& attempt);
    std::optional<LaunchOutcome> run(const Attempt& attempt, const Range& range, const Residue& residue, bool isSample);
    std::optional<Form> chooseForm(LaunchShape& shape, const Settlement& settlement, bool isSample);
    Residue widened(const Residue& residue, bool isSample);

    Kernel kernel_;
    std::mutex mutex_;
    std::array<Residue, 2> widest_;  ///< For whole launches, and for their first groups.
    unsigned widenings_ = 0;
    unsigned alarms_ = 0;  ///< In a row.
    std::uint64_t launchesSinceAlarm_ = 0;
};

}  // namespace clcheck
