#pragma once

#include <optional>

#include "cases/read/make_recording.hpp"
#include "core/process/phase.hpp"
#include "core/process/worker.hpp"
#include "diagnose/compare/buffer_layout.hpp"

namespace clcheck {

struct ReferenceOutcome {
    std::optional<Finding> failure;
    std::string output;  ///< What it printed.
    double seconds = 0;
};

/// Lets a forked process wait for its parent's word.
class StartSignal {
public:
    StartSignal();
    ~StartSignal();
    StartSignal(const StartSignal&) = delete;
    StartSignal& operator=(const StartSignal&) = delete;

    /// `value` is not 0.
    void give(std::uint64_t value) const;
    [[nodiscard]] std::uint64_t await() const;

private:
    int descriptor_;
};

/// Compiles and runs a variant's reference beside the kernel, in a process that a stray write cannot reach.
/// The process is forked before the driver has threads, and so before the inputs exist. It makes its own.
class ReferenceProcess {
public:
    ReferenceProcess(const Variant& variant, double timeoutSeconds);

    /// The arguments are those of makeRecording.
    void start(const std::vector<KernelSignature>& signatures, std::size_t largestBuffer);

    /// Keeps the reference off the cores while a kernel is timed on them.
    void pause();
    void resume() const;

    /// Waits, and unless the reference failed puts its answers in the buffers' `expected` and `checkpoints`.
    /// Throws Error when it does not compile, or its interpreter is missing.
    ReferenceOutcome finish(Recording& recording);

private:
    void takeMessages(std::chrono::milliseconds patience);
    void signalInterpreter(int signal) const;

    SharedFile order_;
    StartSignal startSignal_;
    SharedFile answers_;
    Worker worker_;
    pid_t interpreter_ = 0;  ///< Of a reference in Python.
    Phase phase_;
    Clock::time_point phaseStart_;
    std::optional<RunResult> result_;
    std::string refusal_;
};

}  // namespace clcheck
