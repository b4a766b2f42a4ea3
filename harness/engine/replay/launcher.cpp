#include "engine/replay/launcher.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "diagnose/compare/launch_difference.hpp"
#include "driver/commands/group_size.hpp"
#include "engine/examine/host_types.hpp"
#include "engine/examine/launch_error.hpp"
#include "engine/replay/launch_range.hpp"
#include "reports/coverage.hpp"

namespace clcheck {

std::optional<LaunchOutputs> Launcher::run() {
    RunRecord& record = parts_.record;
    const std::size_t count = parts_.workload.launches.size();
    for (current_ = 0; current_ < count; ++current_) {
        const std::size_t workItems = rangeOfLaunch(spec(), launch().signature).workItems();
        record.add(checkHostTypes(parts_.workload, launch(), workItems), launch().signature.name);
        if (auto finding = findForbiddenLaunch({spec(), launch(), parts_.session.info})) {
            record.add({*finding}, launch().signature.name);
            return std::nullopt;
        }
    }
    try {
        current_ = 0;
        DeviceMemory memory(parts_.session, parts_.workload, tracksWrites());
        for (; current_ < count; ++current_) {
            launchChecked(memory);
        }
        record.result().coverage = std::move(coverage_);
        unwrittenCopies_.judge(memory, record);
        LaunchOutputs outputs{readOutputs(memory)};
        checkedKernels_.clear();
        if (!isUnsafe_) {
            memory.resetForPlainLaunches();
            Worker::discardOutput();
            for (current_ = 0; current_ < count; ++current_) {
                record.result().seconds.plainKernel += launchPlain(memory);
            }
            outputs.plain = readOutputs(memory);
        }
        return outputs;
    } catch (const cl::Error& error) {
        current_ = std::min(current_, count - 1);
        record.add({explainLaunchError({spec(), launch(), parts_.session.info}, error.what(), error.err())},
                   launch().signature.name);
        return std::nullopt;
    }
}

PassOutputs Launcher::runPlain() {
    DeviceMemory memory(parts_.session, parts_.workload, false);
    memory.resetForPlainLaunches();
    for (current_ = 0; current_ < parts_.workload.launches.size(); ++current_) {
        launchPlain(memory);
    }
    return readOutputs(memory);
}

std::string Launcher::firstDifferingLaunch() {
    const auto& launches = parts_.workload.launches;
    const auto prints = [](const BoundLaunch& one) { return one.signature.effects.prints; };
    if (launches.size() < 2 || std::ranges::any_of(launches, prints)) {
        return {};
    }
    RunResult& result = parts_.record.result();
    const auto tally = std::tuple(result.checkedLaunches, result.seconds);
    DeviceMemory checked(parts_.session, parts_.workload, tracksWrites());
    DeviceMemory plain(parts_.session, parts_.workload, false);
    for (current_ = 0; current_ < launches.size() && !differsAfterLaunch(checked, plain);) {
        ++current_;
    }
    std::tie(result.checkedLaunches, result.seconds) = tally;
    parts_.record.enterHousekeeping("comparing the outputs");
    return current_ == launches.size() ? "" : fmt::format("launch {}, of `{}`", current_ + 1, launch().signature.name);
}

void Launcher::replay(bool isPlain, const LaunchWatcher& watch) {
    RunResult& result = parts_.record.result();
    const auto tally =
        std::tuple(result.findings, result.silenced, result.checkedLaunches, result.uncheckedLaunches, result.seconds);
    DeviceMemory memory(parts_.session, parts_.workload, !isPlain && tracksWrites());
    if (isPlain) {
        memory.resetForPlainLaunches();
    }
    Worker::discardOutput();
    for (current_ = 0; current_ < parts_.workload.launches.size(); ++current_) {
        if (isPlain) {
            launchPlain(memory);
        } else {
            launchChecked(memory);
        }
        parts_.record.enterHousekeeping("comparing the outputs");
        watch(current_, memory);
    }
    std::tie(result.findings, result.silenced, result.checkedLaunches, result.uncheckedLaunches, result.seconds) =
        tally;
}

bool Launcher::differsAfterLaunch(DeviceMemory& checked, DeviceMemory& plain) {
    const KernelSignature& kernel = launch().signature;
    const auto bufferOf = [&](std::size_t index) { return std::get<BufferBinding>(launch().bindings[index]).buffer; };
    std::map<std::size_t, std::vector<std::byte>> before;
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        if (kernel.parameters[index].isWritten && std::holds_alternative<BufferBinding>(launch().bindings[index])) {
            before[index] = plain.read(bufferOf(index));
        }
    }
    launchChecked(checked);
    launchPlain(plain);
    return std::ranges::any_of(before, [&](const auto& argument) {
        const std::size_t buffer = bufferOf(argument.first);
        return compareLaunches({argument.second, checked.read(buffer), plain.read(buffer)},
                               kernel.parameters[argument.first], kernel)
                   .agreement == Agreement::Different;
    });
}

bool Launcher::tracksWrites() const {
    const CheckSet& checks = parts_.record.settings().checks;
    return checks.has(Kind::Uninitialized) || checks.has(Kind::UnwrittenOutput);
}

void Launcher::launchChecked(DeviceMemory& memory) {
    RunRecord& record = parts_.record;
    RunResult& result = record.result();
    const KernelSignature& kernel = launch().signature;
    bool wasChecked = false;
    if (!parts_.job.checksFailed) {
        const auto enterChecking = [&] {
            record.enterHousekeeping(fmt::format("building `{}` with checks", kernel.name), kernel.location, true);
        };
        // A screening launch that finds a fault is followed by another build and another launch.
        const auto watch = [&](const cl::Event& event) {
            awaitKernel(event, "checked");
            enterChecking();
        };
        enterChecking();
        const PlainProgram* program = parts_.programs[current_];
        auto& checked = checkedKernels_[{program, kernel.name}];
        if (!checked) {
            checked = std::make_unique<CheckedKernel>(parts_.session.context, parts_.session.device, program->source,
                                                      kernel, record.settings().checks);
        }
        result.seconds.instrument -= checked->instrumentSeconds();
        result.seconds.build -= checked->buildSeconds();
        const auto arguments = memory.argumentsOf(launch());
        const auto reached = memory.variables().stateOf(*program).memoryReachedBy(kernel, parts_.session.queue);
        const bool countsLines = record.settings().countsLines;
        Range range = rangeOfLaunch(spec(), kernel);
        if (!range.local) {
            cl::Kernel plain = memory.variables().plainKernel(*program, kernel.name);
            setArguments(plain, arguments);
            range = withPlainGroupSize(range, parts_.session.queue, plain(), kernel);
        }
        const PendingLaunch pending =
            checked->enqueue(parts_.session.queue, arguments, range,
                             {.onKernelEnqueued = watch,
                              .reachedMemory = reached,
                              .observation = countsLines ? Observation::Counts : Observation::Lines});
        LaunchOutcome outcome = pending.collect();
        addCoverage(coverage_, outcome.coverage, countsLines);
        result.seconds.instrument += checked->instrumentSeconds();
        result.seconds.build += checked->buildSeconds();
        result.seconds.checkedKernel += outcome.deviceSeconds;
        isUnsafe_ = isUnsafe_ || outcome.unsafeToRunPlain;
        wasChecked = pending.kernelEvent() != nullptr;
        unwrittenCopies_.add(launch(), outcome.unwrittenCopies);
        earlierFaults_.relate(launch(), outcome.findings);
        record.add(std::move(outcome.findings), kernel.name);
    }
    ++(wasChecked ? result.checkedLaunches : result.uncheckedLaunches);
    if (!wasChecked) {
        memory.assumeWritten(launch());
        launchPlain(memory);
    }
}

double Launcher::launchPlain(DeviceMemory& memory) {
    const KernelSignature& signature = launch().signature;
    parts_.record.enterHousekeeping(fmt::format("the driver's compilation of `{}`", signature.name),
                                    signature.location);
    cl::Kernel kernel = memory.variables().plainKernel(*parts_.programs[current_], signature.name);
    const auto arguments = memory.argumentsOf(launch());
    const cl::Event event = enqueuePlain(parts_.session.queue, kernel, arguments, rangeOfLaunch(spec(), signature));
    awaitKernel(event, "plain");
    const auto nanoseconds =
        event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    return static_cast<double>(nanoseconds) * 1e-9;
}

void Launcher::awaitKernel(const cl::Event& event, const std::string& sort) {
    const DeviceSession& session = parts_.session;
    session.awaitStart(event);
    if (parts_.reference != nullptr && session.info.type == "cpu") {
        parts_.reference->pause();
    }
    const KernelSignature& kernel = launch().signature;
    parts_.record.enter({fmt::format("the {} launch of `{}`", sort, kernel.name), parts_.record.timeoutSeconds(),
                         kernel.location, sort == "checked", kernel.doubtfulLoops});
    // Unlike waiting for the event, this also makes every driver print what the kernel printed.
    session.queue.finish();
    if (parts_.reference != nullptr) {
        parts_.reference->resume();
    }
}

PassOutputs Launcher::readOutputs(const DeviceMemory& memory) {
    parts_.record.enterHousekeeping("fetching the outputs");
    PassOutputs outputs;
    for (std::size_t index = 0; index < parts_.workload.buffers.size(); ++index) {
        const HostBuffer& buffer = parts_.workload.buffers[index];
        // The reference has yet to say which intermediate buffers it fills.
        const bool mayBeCompared =
            buffer.isCompared() || (parts_.reference != nullptr && buffer.mayBeFilledByReference());
        if (mayBeCompared || !buffer.save.empty()) {
            outputs.contents[index] = memory.read(index);
        }
        if (mayBeCompared && buffer.startsUninitialized() &&
            parts_.record.settings().checks.has(Kind::UnwrittenOutput)) {
            outputs.writtenMaps[index] = memory.readWrittenMap(index);
        }
    }
    return outputs;
}

}  // namespace clcheck
