#include "engine/replay/launchers.hpp"

#include <fmt/core.h>

#include "driver/commands/group_size.hpp"

namespace clcheck {
namespace {

/// Holds the kernel's run, and nothing else, to the time limit.
void awaitKernel(const ReplayContext& context, const KernelSignature& kernel, const cl::Event& event, bool isChecked) {
    const auto tell = [&](bool isStart) {
        if (context.onKernelRunning) {
            context.onKernelRunning(isStart);
        }
    };
    context.session.awaitStart(event);
    tell(true);
    context.record.enter({fmt::format("the {} launch of `{}`", isChecked ? "checked" : "plain", kernel.name),
                          context.record.timeoutSeconds(), kernel.location, isChecked, kernel.doubtfulLoops});
    // Unlike waiting for the event, this also makes every driver print what the kernel printed.
    context.session.queue.finish();
    tell(false);
}

}  // namespace

DeviceMemory::Start ReplayContext::checkedStart() const {
    const CheckSet& checks = record.settings().checks;
    return checks.has(Kind::Uninitialized) || checks.has(Kind::UnwrittenOutput) ? DeviceMemory::Start::Tracked
                                                                                : DeviceMemory::Start::Untracked;
}

double launchPlain(const ReplayContext& context, std::size_t launch, DeviceMemory& memory) {
    const RecordedLaunch& recorded = context.recording.launches[launch];
    const KernelSignature& signature = recorded.signature;
    context.record.enterHousekeeping(fmt::format("the driver's compilation of `{}`", signature.name),
                                     signature.location);
    cl::Kernel kernel = memory.variables().plainKernel(context.programs[recorded.program], signature.name);
    const auto arguments = memory.argumentsOf(recorded);
    const cl::Event event = enqueuePlain(context.session.queue, kernel, arguments, recorded.range);
    awaitKernel(context, signature, event, false);
    context.record.enterHousekeeping("fetching the outputs");
    const auto nanoseconds =
        event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    return static_cast<double>(nanoseconds) * 1e-9;
}

CheckedLauncher::Result CheckedLauncher::run(std::size_t launch, DeviceMemory& memory) {
    const RecordedLaunch& recorded = context_.recording.launches[launch];
    Result result = context_.canBeChecked ? runWithChecks(recorded, memory) : Result{};
    if (!result.wasChecked) {
        memory.assumeWritten(recorded);
        launchPlain(context_, launch, memory);
    }
    context_.record.enterHousekeeping("fetching the outputs");
    return result;
}

CheckedLauncher::Result CheckedLauncher::runWithChecks(const RecordedLaunch& launch, DeviceMemory& memory) {
    const DeviceSession& session = context_.session;
    const RunSettings& settings = context_.record.settings();
    const KernelSignature& kernel = launch.signature;
    const auto enterChecking = [&] {
        context_.record.enterHousekeeping(fmt::format("building `{}` with checks", kernel.name), kernel.location, true);
    };
    // A screening launch that finds a fault is followed by another build and another launch.
    const auto watch = [&](const cl::Event& event) {
        awaitKernel(context_, kernel, event, true);
        enterChecking();
    };
    enterChecking();
    const PlainProgram& program = context_.programs[launch.program];
    SearchedLaunches* search = context_.search;
    CheckedKernel& checked = kernels_
                                 .try_emplace({launch.program, kernel.name}, session.context, session.device,
                                              program.source, kernel, settings.checks)
                                 .first->second;
    const Timings before{checked.instrumentSeconds(), checked.buildSeconds()};
    const auto arguments = memory.argumentsOf(launch);
    const auto reached = memory.variables().stateOf(program).memoryReachedBy(kernel, session.queue);
    Range range = launch.range;
    if (!range.local) {
        cl::Kernel plain = memory.variables().plainKernel(program, kernel.name);
        setArguments(plain, arguments);
        range = withPlainGroupSize(range, session.queue, plain(), kernel);
    }
    LaunchOptions options{.onKernelEnqueued = watch,
                          .reachedMemory = reached,
                          .observation = settings.countsLines ? Observation::Counts : Observation::Lines};
    if (search != nullptr) {
        search->prepare(options, session.context, kernel.name, range);
    }
    const PendingLaunch pending = checked.enqueue(session.queue, arguments, range, options);
    LaunchOutcome outcome = pending.collect();
    if (search != nullptr) {
        search->collect(session.queue);
    }
    return {std::move(outcome),
            pending.kernelEvent() != nullptr,
            {checked.instrumentSeconds() - before.instrument, checked.buildSeconds() - before.build}};
}

}  // namespace clcheck
