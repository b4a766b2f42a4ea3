#pragma once

#include <optional>

#include "cases/read/make_recording.hpp"
#include "cases/read/overrides.hpp"
#include "core/process/mailbox.hpp"
#include "core/process/phase.hpp"
#include "core/process/worker.hpp"
#include "diagnose/compare/buffer_layout.hpp"

namespace clcheck {

struct ReferenceOutcome {
    std::optional<Finding> failure;
    std::string output;  ///< What it printed.
    double seconds = 0;
};

struct ReferenceOrder {
    std::vector<KernelSignature> signatures;
    std::size_t largestBuffer = 0;
    Overrides input;
    bool isInDouble = false;
};

/// Compiles and runs a variant's reference beside the kernel, in a process that a stray write cannot reach.
/// The process is forked before the driver has threads, and so before the inputs exist. It makes its own.
class ReferenceProcess {
public:
    ReferenceProcess(const Variant& variant, double timeoutSeconds);
    /// For many inputs, one after the other. `variantOf` runs in the process.
    ReferenceProcess(const std::function<Variant(const Overrides&)>& variantOf, double timeoutSeconds);

    /// The first arguments are those of makeRecording. It can start again after `finish`, while it `isAlive`.
    void start(const std::vector<KernelSignature>& signatures, std::size_t largestBuffer, const Overrides& input = {});
    [[nodiscard]] bool isAlive() const { return isAlive_; }

    /// Keeps the reference off the cores while a kernel is timed on them.
    void pause();
    void resume() const;

    /// Waits, and unless the reference failed puts its answers in the buffers' `expected` and `checkpoints`.
    /// Throws Error when it does not compile, or its interpreter is missing.
    ReferenceOutcome finish(Recording& recording);

    /// After `finish`: runs the reference on the same input with doubles for floats and halves, and gives the widened
    /// recording with its answers. Empty when it cannot run so.
    std::optional<Recording> repeatInDouble(const Recording& recording);

private:
    void postOrder();
    void takeMessages(std::chrono::milliseconds patience);
    void signalInterpreter(int signal) const;

    Mailbox orders_;
    SharedFile answers_;
    Worker worker_;
    pid_t interpreter_ = 0;  ///< Of a reference in Python.
    Phase phase_;
    Clock::time_point phaseStart_;
    std::optional<RunResult> result_;
    std::string refusal_;
    ReferenceOrder order_;
    bool isAlive_ = true;
    bool runsInDouble_ = true;  ///< Until it has failed to.
};

}  // namespace clcheck
