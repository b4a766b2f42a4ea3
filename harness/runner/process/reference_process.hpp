#pragma once

#include <optional>

#include "case/workload.hpp"
#include "compare/buffer_layout.hpp"
#include "runner/process/phase.hpp"
#include "runner/process/worker.hpp"

namespace clcheck {

BufferLayout layoutOf(const HostBuffer& buffer);

struct ReferenceOutcome {
    std::optional<Finding> failure;
    std::string output;  ///< What it printed.
    double seconds = 0;
};

/// Compiles and runs a variant's reference beside the kernel, in a process that a stray write cannot reach.
/// The process is forked, so it shares the inputs without a copy.
class ReferenceProcess {
public:
    ReferenceProcess(const Variant& variant, const Workload& workload, double timeoutSeconds);

    /// Keeps the reference off the cores while a kernel is timed on them.
    void pause();
    void resume() const { worker_.resume(); }

    /// Waits, and unless the reference failed puts its answers in the buffers' `expected`.
    /// Throws Error when it does not compile.
    ReferenceOutcome finish(Workload& workload);

private:
    void takeMessages(std::chrono::milliseconds patience);

    SharedFile answers_;
    Worker worker_;
    Phase phase_;
    Clock::time_point phaseStart_;
    std::optional<RunResult> result_;
    std::string refusal_;
};

}  // namespace clcheck
