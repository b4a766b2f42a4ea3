#include "engine/checked/checked_launch.hpp"

#include <algorithm>
#include <numeric>
#include <thread>

#include "driver/builds/build_timer.hpp"
#include "driver/commands/fill.hpp"
#include "engine/checked/line_coverage.hpp"

namespace clcheck {

CheckedLaunch::CheckedLaunch(cl::CommandQueue queue, std::shared_ptr<ScratchPool> pool, const LaunchOptions& options,
                             std::atomic<double>& buildSeconds)
    : queue_(std::move(queue)),
      pool_(std::move(pool)),
      onKernelEnqueued_(options.onKernelEnqueued),
      prepareObservations_(options.prepareObservations),
      waitFor_(options.waitFor),
      mayBlock_(options.mayBlock),
      buildSeconds_(buildSeconds) {}

CheckedLaunch::~CheckedLaunch() {
    if (commands_.empty()) {
        return;
    }
    if (mayBlock_ || wasEnqueued_) {
        clWaitForEvents(1, &commands_.back()());
        return;
    }
    // The driver has refused the kernel, and the clearing of its shadows may be held up until the program acts.
    using Cells = decltype(memory_.cells);
    const auto release = [](cl_event, cl_int, void* cells) { delete static_cast<Cells*>(cells); };
    clSetEventCallback(commands_.back()(), CL_COMPLETE, release, new (std::nothrow) Cells(std::move(memory_.cells)));
}

void CheckedLaunch::follow(const cl::Event& event) {
    commands_.push_back(event);
    waitFor_ = {event};
}

void CheckedLaunch::save(const cl::Buffer& buffer, std::size_t offset, std::size_t size) {
    const Snapshot& snapshot = snapshots_.emplace_back(Snapshot{buffer, offset, size, pool_->take(size)});
    cl::Event event;
    queue_.enqueueCopyBuffer(buffer, *snapshot.copy, offset, 0, size, &waitFor_, &event);
    follow(event);
}

void CheckedLaunch::saveInputs(const CheckedSource& source, const LaunchShape& shape) {
    const auto placementOf = [&](const MemoryObject& object) {
        return shape.placements[static_cast<std::size_t>(object.parameter)];
    };
    std::vector<MemoryObject> buffers;
    std::ranges::copy_if(source.objects, std::back_inserter(buffers), [&](const MemoryObject& object) {
        return object.parameter >= 0 && object.space != AddressSpace::Local && placementOf(object).size != 0;
    });
    for (const MemoryObject& object : buffers) {
        const Placement placement = placementOf(object);
        const bool isRead = std::ranges::any_of(buffers, [&](const MemoryObject& other) {
            return other.isRead && placementOf(other).storage == placement.storage;
        });
        // Where work-items take their places by atomics, a second run may leave other elements unwritten.
        if (object.isWritten && (isRead || source.usesAtomics)) {
            const auto& argument =
                std::get<BufferArgument>(shape.arguments[static_cast<std::size_t>(object.parameter)]);
            const bool isStored = !shape.narrow.arguments[static_cast<std::size_t>(object.parameter)].dropsStores;
            if (isStored && argument.standIn() == nullptr) {
                save(argument.buffer, 0, placement.size);
            } else if (isStored && isRead) {
                snapshots_.push_back(
                    {argument.standIn, 0, placement.size, std::make_shared<cl::Buffer>(argument.buffer)});
            }
            if (object.hasWrittenMap && argument.writtenMap() != nullptr) {
                save(argument.writtenMap, placement.offsetInParent, placement.size);
            }
        }
    }
}

void CheckedLaunch::restoreInputs() {
    for (const Snapshot& snapshot : snapshots_) {
        cl::Event event;
        queue_.enqueueCopyBuffer(*snapshot.copy, snapshot.original, 0, snapshot.offset, snapshot.size, &waitFor_,
                                 &event);
        follow(event);
    }
}

void CheckedLaunch::prepareLog() {
    if (program_->cleanLogs.empty()) {
        std::vector<cl_ulong> zeros(program_->logWords());
        program_->cleanLogs.emplace_back(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_COPY_HOST_PTR,
                                         zeros.size() * sizeof(cl_ulong), zeros.data());
    }
    memory_.log = std::move(program_->cleanLogs.back());
    program_->cleanLogs.pop_back();
}

void CheckedLaunch::fetchFlags(const LaunchShape& shape) {
    const FlagRows& rows = program_->source().flagRows;
    const std::size_t copies = std::min<std::size_t>(shape.mostGroups() / CLC_GROUPS_PER_ROW_COPY + 1, CLC_ROW_COPIES);
    flagRows_.resize(copies * rows.count * rows.length);
    flags_ = {};
    cl::Event read;
    if (flagRows_.empty()) {
        queue_.enqueueReadBuffer(memory_.log, CL_FALSE, 0, sizeof flags_, flags_.data(), &waitFor_, &read);
    } else {
        queue_.enqueueReadBuffer(memory_.log, CL_FALSE, CLC_LOG_ROWS * sizeof(cl_ulong),
                                 flagRows_.size() * sizeof(cl_uint), flagRows_.data(), &waitFor_, &read);
    }
    follow(read);
}

void CheckedLaunch::foldFlagRows() {
    const FlagRows& rows = program_->source().flagRows;
    for (std::size_t start = 0; start < flagRows_.size(); start += rows.length) {
        const auto entries = std::span(flagRows_).subspan(start, rows.length);
        const cl_ulong flag = std::reduce(entries.begin(), entries.end(), 0U, std::bit_or());
        if (const std::size_t row = start / rows.length % rows.count; row < CLC_FIRST_MARK_ROW) {
            flags_.at(row) |= flag;
        } else {
            flags_[CLC_LOG_MARKS] |= flag << (row - CLC_FIRST_MARK_ROW);
        }
    }
}

void CheckedLaunch::prepareFootprints(const LaunchShape& shape) {
    for (const auto& [role, argument] : program_->source().hiddenParameters) {
        if (role != HiddenParameter::Role::Footprint) {
            continue;
        }
        const auto [width, height, depth] = footprintExtent(shape, argument);
        const std::size_t count = 2 * width * height * depth;
        const std::size_t rounded = (CLC_FOOTPRINT_HEADER + count + 127) / 128 * 128;
        const FootprintMarks& marks = memory_.footprints[argument] = {pool_->take(rounded), count};
        follow(fillBytes(queue_, *marks.buffer, 0, rounded, 0, waitFor_));
        const std::array<cl_ulong, 4> header{width, height, depth, 0};
        cl::Event event;
        queue_.enqueueFillBuffer(*marks.buffer, header, 0, CLC_FOOTPRINT_HEADER, &waitFor_, &event);
        follow(event);
    }
}

std::vector<TouchedMemory> CheckedLaunch::takeFootprints(const cl::CommandQueue& idleQueue) {
    std::vector<TouchedMemory> touched;
    for (const auto& [argument, marks] : memory_.footprints) {
        std::vector<std::uint8_t> bytes(marks.count);
        if (!bytes.empty()) {
            idleQueue.enqueueReadBuffer(*marks.buffer, CL_TRUE, CLC_FOOTPRINT_HEADER, bytes.size(), bytes.data());
        }
        std::ranges::move(decodeFootprint(bytes, argument, program_->source().footprintSites),
                          std::back_inserter(touched));
    }
    return touched;
}

void CheckedLaunch::prepareObservations() {
    const CheckedSource& source = program_->source();
    if (std::ranges::count(source.hiddenParameters, HiddenParameter::Role::Observations, &HiddenParameter::role) != 0) {
        memory_.observations =
            prepareObservations_ ? prepareObservations_(source) : zeroedLineCounts(source.coverage, queue_);
    }
}

/// A write that the checks cannot follow may have reached any byte.
void CheckedLaunch::markUnfollowedWrites(const LaunchShape& shape) {
    for (const MemoryObject& object : program_->source().objects) {
        const auto parameter = static_cast<std::size_t>(object.parameter);
        const auto* argument =
            object.parameter < 0 ? nullptr : std::get_if<BufferArgument>(&shape.arguments[parameter]);
        if (argument != nullptr && argument->writtenMap() != nullptr && object.isWritten && !object.hasWrittenMap) {
            follow(fillBytes(queue_, argument->writtenMap, shape.placements[parameter].offsetInParent,
                             shape.placements[parameter].size, 1, waitFor_));
        }
    }
    for (std::size_t index = 0; const MemoryObject& image : program_->source().images) {
        const auto* argument = std::get_if<ImageArgument>(&shape.arguments[index++]);
        if (argument != nullptr && argument->writtenMap() != nullptr && image.isWritten && !image.hasWrittenMap) {
            follow(fillBytes(queue_, argument->writtenMap, 0, argument->pixels(), 1, waitFor_));
        }
    }
}

/// See Quirk::CompilesAtLaunch.
void CheckedLaunch::awaitCompilation(const cl::Event& kernel) {
    const auto awaitEndOf = [&](cl_int state) {
        while (kernel.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() >= state) {
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        }
    };
    awaitEndOf(CL_QUEUED);
    const BuildTimer timer(buildSeconds_);
    awaitEndOf(CL_SUBMITTED);
}

/// See Quirk::ArgumentStaysShared.
void CheckedLaunch::renewKernelIfNeeded(const LaunchShape& shape) {
    std::vector<bool> addressed;
    addressed.reserve(shape.arguments.size());
    for (const Argument& argument : shape.arguments) {
        addressed.push_back(addressedIn(argument) != nullptr);
    }
    if (!program_->addressedArguments.empty() && program_->addressedArguments != addressed) {
        program_->renewKernel();
    }
    program_->addressedArguments = std::move(addressed);
}

cl::Event CheckedLaunch::run(std::shared_ptr<CheckedProgram> program, const LaunchShape& shape) {
    program_ = std::move(program);
    memory_.cells.clear();
    for (const auto& [storage, bytes] : program_->cellBytes(shape)) {
        const std::size_t rounded = (bytes + 127) / 128 * 128;
        memory_.cells[storage] = pool_->take(rounded);
        follow(fillBytes(queue_, *memory_.cells[storage], 0, rounded, 0, waitFor_));
    }
    prepareFootprints(shape);
    prepareObservations();
    markUnfollowedWrites(shape);
    cl::Event kernelEvent;
    bool compiles = false;
    {
        const std::lock_guard lock(program_->mutex);
        prepareLog();
        renewKernelIfNeeded(shape);
        setArguments(program_->kernel, shape.arguments);
        setHiddenArguments(*program_, shape, memory_);
        kernelEvent = enqueueRange(queue_, program_->kernel, shape.range, waitFor_);
        compiles = mayBlock_ && program_->compilesAtLaunch(shape.range);
    }
    wasEnqueued_ = true;
    follow(kernelEvent);
    fetchFlags(shape);
    queue_.flush();
    if (compiles) {
        awaitCompilation(kernelEvent);
    }
    started_ = std::chrono::steady_clock::now();
    if (onKernelEnqueued_) {
        onKernelEnqueued_(kernelEvent);
    }
    return kernelEvent;
}

bool CheckedLaunch::foundFaults() {
    commands_.back().wait();
    foldFlagRows();
    const bool isDirty = flags_[CLC_LOG_DIRTY] != 0 || mayRace();
    if (!isDirty && memory_.log() != nullptr) {
        const std::lock_guard lock(program_->mutex);
        program_->cleanLogs.push_back(std::move(memory_.log));
    }
    return isDirty;
}

std::vector<std::uint64_t> CheckedLaunch::takeLog(const cl::CommandQueue& idleQueue) {
    std::vector<std::uint64_t> words(program_->logWords());
    cl::Event read;
    idleQueue.enqueueReadBuffer(memory_.log, CL_TRUE, 0, words.size() * sizeof(cl_ulong), words.data(), nullptr, &read);
    follow(read);
    return words;
}

std::optional<std::array<std::size_t, 3>> CheckedLaunch::groupSize() const {
    const cl_ulong* size = &flags_[CLC_LOG_GROUP_SIZE];
    return size[0] == 0 ? std::nullopt : std::optional(std::array<std::size_t, 3>{size[0], size[1], size[2]});
}

double CheckedLaunch::waitedSeconds() const {
    return mayBlock_ ? std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count() : 0;
}

double CheckedLaunch::deviceSeconds() const {
    cl_ulong nanoseconds = 0;
    if ((queue_.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_PROFILING_ENABLE) != 0) {
        for (const cl::Event& command : commands_) {
            nanoseconds += command.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                           command.getProfilingInfo<CL_PROFILING_COMMAND_START>();
        }
    }
    return static_cast<double>(nanoseconds) * 1e-9;
}

}  // namespace clcheck
