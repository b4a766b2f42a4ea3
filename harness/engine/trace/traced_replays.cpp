#include "engine/trace/traced_replays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/support/error.hpp"
#include "engine/trace/element_name.hpp"

namespace clcheck {
namespace {

constexpr double optionalBuildSeconds = 60;
constexpr double optionalReplaySeconds = 5;

/// Small enough to tell lanes and members apart, and to fit the parts of the buffer that are arguments.
std::size_t firstCellBytes(const RecordedBuffer& buffer) {
    std::size_t bytes = buffer.element.size;
    if (!buffer.image) {
        for (const NumberSlot& slot : buffer.element.slots) {
            bytes |= sizeOf(slot.scalar) | slot.offset;
        }
        bytes = std::size_t{1} << std::countr_zero(bytes);
    }
    return bytes;
}

trace::BufferView viewOfBinding(const Recording& recording, const BufferBinding& part) {
    const RecordedBuffer& buffer = recording.buffers[part.buffer];
    return {buffer.name,
            part.offset,
            buffer.image ? 1 : buffer.element.size,
            valueGridOf(buffer).shape(),
            !buffer.startsUninitialized(),
            part.buffer};
}

/// Makes the cells so small that each transfer moves whole ones, between cells of one size.
void fitCellsToTransfers(std::vector<std::size_t>& cellBytes, const Recording& recording) {
    for (std::vector<std::size_t> before; before != cellBytes;) {
        before = cellBytes;
        for (const Transfer& transfer : recording.transfers) {
            if (transfer.direction == Transfer::Direction::Read || recording.buffers[transfer.buffer].image) {
                continue;
            }
            const std::size_t other =
                transfer.direction == Transfer::Direction::Copy ? transfer.source.buffer : transfer.buffer;
            const std::size_t sizes = cellBytes[transfer.buffer] | cellBytes[other] | transfer.offset |
                                      transfer.span().size() | transfer.source.offset;
            cellBytes[transfer.buffer] = cellBytes[other] = std::size_t{1} << std::countr_zero(sizes);
        }
    }
}

std::string elementAtByte(const RecordedBuffer& buffer, std::size_t byte) {
    return buffer.image ? buffer.name : buffer.name + valueGridOf(buffer).subscript(byte / buffer.element.size);
}

}  // namespace

TracedReplays::TracedReplays(const ReplayContext& context, Manner manner)
    : context_(context), manner_(manner), groupSizes_(context.recording.launches.size()) {
    std::uint64_t worker = 1;
    for (const RecordedLaunch& bound : context.recording.launches) {
        const Range& range = bound.range;
        launches.push_back({.number = static_cast<unsigned>(context.recording.numberOf(launches.size())),
                            .kernel = bound.signature.name,
                            .size = {range.global[0], range.global[1], range.global[2]},
                            .offset = {range.offset[0], range.offset[1], range.offset[2]},
                            .firstWorker = static_cast<std::uint32_t>(worker)});
        worker += range.workItems();
    }
    if (worker > UINT32_MAX) {
        throw Error("launches with 2^32 work-items or more in all cannot be traced");
    }
    std::ranges::transform(context.recording.buffers, std::back_inserter(cellBytes_), firstCellBytes);
    Worker::discardOutput();
}

void TracedReplays::survey(std::size_t lastLaunch, std::vector<BufferState>& states) {
    // A kernel may turn out to store smaller pieces than the host's type has. Then it all starts again.
    for (std::vector<std::size_t> used; used != cellBytes_;) {
        fitCellsToTransfers(cellBytes_, context_.recording);
        used = cellBytes_;
        enter(0, optionalBuildSeconds);
        TraceBuffer buffer(context_.session, context_.recording, used);
        Replay pass(context_.session, context_.recording, DeviceMemory::Start::Untracked,
                    [&](std::size_t index, DeviceMemory& memory) {
                        runLaunch(index, memory, buffer, {launches[index], context_.recording.launches[index], {}, {}});
                        groupSizes_[index] = buffer.groupSize();
                    });
        pass.onChange = std::bind_front(&TraceBuffer::follow, &buffer);
        for (std::size_t index = 0; index <= lastLaunch; ++index) {
            pass.runLaunches(index + 1);
            if (index + 1 == launches.size()) {
                pass.runTransfers();
            }
            for (BufferState& state : states) {
                if (state.launch == index) {
                    state.contents = pass.memory().read(state.buffer);
                    state.writers = buffer.writersOf(state.buffer);
                    state.cellBytes = used[state.buffer];
                }
            }
        }
    }
}

std::size_t TracedReplays::indexOf(const trace::TracedLaunch& launch) const {
    return static_cast<std::size_t>(
        std::ranges::lower_bound(launches, launch.firstWorker, {}, &trace::TracedLaunch::firstWorker) -
        launches.begin());
}

std::vector<TraceStep> TracedReplays::transfersOf(BufferByte place, std::size_t launchesBefore,
                                                  trace::Moment store) const {
    const Recording& recording = context_.recording;
    const std::size_t earliest = store.worker == 0 ? 0 : indexOf(launchOf(store.worker)) + 1;
    std::vector<TraceStep> steps;
    const auto add = [&](const std::string& function, const Location& site, const std::string& what) {
        steps.push_back({.location = site,
                         .expression = fmt::format("{} {}", function, what),
                         .depth = static_cast<unsigned>(steps.size())});
    };
    for (std::size_t index = recording.transfers.size(); index-- > 0;) {
        const Transfer& transfer = recording.transfers[index];
        if (transfer.launchesBefore > launchesBefore || transfer.launchesBefore < earliest ||
            transfer.buffer != place.buffer || !transfer.span().contains(place.byte)) {
            continue;
        }
        const std::string function = transfer.function.empty() ? "a transfer" : transfer.function;
        const std::string target = elementAtByte(recording.buffers[place.buffer], place.byte);
        if (transfer.direction == Transfer::Direction::Write) {
            add(function, transfer.site, "gives " + target);
            return steps;
        }
        place = {transfer.source.buffer, place.byte - transfer.offset + transfer.source.offset};
        add(function, transfer.site,
            fmt::format("takes {} from {}", target, elementAtByte(recording.buffers[place.buffer], place.byte)));
    }
    if (const RecordedBuffer& buffer = recording.buffers[place.buffer]; store.worker == 0 && !buffer.givenBy.empty()) {
        add(buffer.givenBy, buffer.givenAt, "gives " + elementAtByte(buffer, place.byte));
    }
    return steps;
}

std::vector<TraceStep> TracedReplays::transfersTo(trace::Step load, trace::Moment store) const {
    const trace::TracedLaunch& launch = load.history->launch;
    const trace::Record& record = load.records().front();
    const auto view = launch.buffers.find(record.object);
    return view == launch.buffers.end()
               ? std::vector<TraceStep>()
               : transfersOf({view->second.buffer, view->second.offset + record.offset}, indexOf(launch), store);
}

void TracedReplays::replay(const std::vector<trace::Window>& windows) {
    const auto start = Clock::now();
    const RunResult& result = context_.record.result();
    const bool mayRace = manner_.mayRace || !result.checks.has(Kind::Race) ||
                         std::ranges::count(result.findings, Kind::Race, &Finding::kind) != 0 ||
                         std::ranges::count(result.silenced, Kind::Race, &Finding::kind) != 0;

    TraceBuffer buffer(context_.session, context_.recording, cellBytes_);
    auto next = windows.begin();
    const auto run = [&](std::size_t index, DeviceMemory& memory) {
        const auto first = next;
        next = std::find_if(first, windows.end(), [&](const trace::Window& window) {
            return &launchOf(window.first.worker) != &launches[index];
        });
        const RecordedLaunch& bound = context_.recording.launches[index];
        // Without barriers, which the kernel knows of, work-items see each other only through races and atomics.
        const bool skipsOthers = next == windows.end() && !mayRace && !bound.signature.usesAtomics;
        const TraceBuffer::Launch launch{launches[index], bound, {first, next}, groupSizes_[index], skipsOthers};
        runLaunch(index, memory, buffer, launch);
        for (trace::History& history : buffer.histories(launch)) {
            keep(std::move(history));
        }
    };
    Replay pass(context_.session, context_.recording, DeviceMemory::Start::Untracked, run);
    pass.onChange = std::bind_front(&TraceBuffer::follow, &buffer);
    pass.runLaunches(windows.empty() ? 0 : indexOf(launchOf(windows.back().first.worker)) + 1);
    replaySeconds_ += secondsSince(start);
}

bool TracedReplays::hasTimeLeft() const {
    return replaySeconds_ < (manner_.isOptional ? optionalReplaySeconds : context_.record.timeoutSeconds());
}

void TracedReplays::enter(std::size_t index, double limitSeconds) const {
    const KernelSignature& kernel = context_.recording.launches[index].signature;
    context_.record.enter(
        {.activity = fmt::format("{} `{}`", widensFloats() ? "running in double" : "tracing", kernel.name),
         .limitSeconds = limitSeconds,
         .location = kernel.location,
         .isOptional = manner_.isOptional});
}

void TracedReplays::runLaunch(std::size_t index, DeviceMemory& memory, TraceBuffer& buffer,
                              const TraceBuffer::Launch& launch) {
    const DeviceSession& session = context_.session;
    const KernelSignature& signature = launch.bound.signature;
    const double timeout = context_.record.timeoutSeconds();
    const double ample = 10 + 100 * context_.record.result().seconds.checkedKernel;
    const double buildLimit = manner_.isOptional ? optionalBuildSeconds : housekeepingLimit(timeout);
    enter(index, buildLimit);
    const PlainProgram& program = context_.programs[launch.bound.program];
    // Faults are made harmless without any check, as they were in the checked launch.
    CheckedKernel& kernel = kernels_
                                .try_emplace({launch.bound.program, signature.name}, session.context, session.device,
                                             program.source, signature, CheckSet::none())
                                .first->second;
    LaunchOptions options;
    options.mayBlock = false;  // So it is never screened, and runs once.
    options.observation = manner_.observation;
    // The variables of the program have floats of the usual size.
    if (!widensFloats()) {
        options.reachedMemory = memory.variables().stateOf(program).memoryReachedBy(signature, session.queue);
    }
    options.prepareObservations = [&](const CheckedSource& source) {
        learnSource(index, source);
        return buffer.prepare(launch);
    };
    const PendingLaunch pending =
        kernel.enqueue(session.queue, memory.argumentsOf(launch.bound), launch.bound.range, options);
    if (pending.kernelEvent() == nullptr) {
        throw Error(fmt::format("`{}` cannot be traced: {}", signature.name, pending.obstacle));
    }
    session.awaitStart(pending.kernelEvent);
    enter(index, manner_.isOptional ? std::min(timeout, ample) : timeout);
    pending.collect();
    enter(index, buildLimit);
}

void TracedReplays::learnSource(std::size_t index, const CheckedSource& source) {
    trace::TracedLaunch& launch = launches[index];
    if (launch.source) {
        return;
    }
    auto& shared = sources_[&source];
    launch.source = shared = shared ? shared : std::make_shared<const CheckedSource>(source);
    const auto& bindings = context_.recording.launches[index].bindings;
    for (unsigned id = 0; id < source.objects.size() + bindings.size(); ++id) {
        const MemoryObject* object = id < source.objects.size() ? &source.objects[id] : nullptr;
        const int argument = object != nullptr ? object->parameter : static_cast<int>(id - source.objects.size());
        const auto* part = argument < 0 ? nullptr : std::get_if<BufferBinding>(&bindings[argument]);
        if (part == nullptr) {
            continue;
        }
        launch.buffers[id] = viewOfBinding(context_.recording, *part);
        if (object != nullptr && object->isWritten && !context_.recording.buffers[part->buffer].image) {
            std::size_t& bytes = cellBytes_[part->buffer];
            bytes = std::size_t{1} << std::countr_zero(bytes | object->granule);
        }
    }
}

}  // namespace clcheck
