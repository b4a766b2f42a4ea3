#include "engine/trace/trace_buffer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "driver/commands/fill.hpp"
#include "runtime/trace_layout.h"

namespace clcheck {
namespace {

constexpr std::size_t traceWordBytes = sizeof(cl_ulong);

std::uint64_t partsOf(std::uint64_t whole, std::uint64_t part) {
    return (whole + part - 1) / part;
}

std::uint64_t groupOfWindow(const TraceBuffer::Launch& launch, const trace::Window& window) {
    const WorkItem id = launch.traced.workItemOf(window.first.worker);
    std::uint64_t group = 0;
    for (std::size_t axis = id.size(); axis-- > 0;) {
        group = group * partsOf(launch.traced.size[axis], launch.groupSize[axis]) +
                (id[axis] - launch.traced.offset[axis]) / launch.groupSize[axis];
    }
    return group;
}

}  // namespace

TraceBuffer::TraceBuffer(const DeviceSession& session, const Recording& recording,
                         const std::vector<std::size_t>& cellBytes)
    : session_(session), recording_(recording), tablesStart_(CLC_TRACE_HEADER) {
    for (const RecordedBuffer& buffer : recording.buffers) {
        const std::size_t bytes = cellBytes[shadows_.size()];
        const bool isStored =
            !buffer.writers.empty() || std::ranges::any_of(recording.transfers, [&](const Transfer& transfer) {
                return transfer.direction == Transfer::Direction::Copy && transfer.buffer == shadows_.size();
            });
        shadows_.push_back({tablesStart_, isStored ? partsOf(buffer.byteCount, bytes) : 0, bytes});
        tablesStart_ += shadows_.back().cells;
    }
    constexpr std::uint64_t roomForUsualTables = 1 << 14;
    reserve(tablesStart_ + roomForUsualTables);
    fillBytes(session_.queue, buffer_, 0, tablesStart_ * traceWordBytes, 0);
}

void TraceBuffer::reserve(std::uint64_t words) {
    if (words <= capacity_) {
        return;
    }
    if (words * traceWordBytes > session_.info.largestBuffer || words > UINT32_MAX) {
        throw Error(fmt::format("a trace needs {} bytes in one buffer, which the device does not allow",
                                grouped(words * traceWordBytes)));
    }
    const cl::Buffer larger(session_.context, CL_MEM_READ_WRITE, words * traceWordBytes);
    if (capacity_ != 0) {
        session_.queue.enqueueCopyBuffer(buffer_, larger, 0, 0, tablesStart_ * traceWordBytes);
    }
    buffer_ = larger;
    capacity_ = words;
}

void TraceBuffer::follow(const Transfer& transfer) {
    const Shadow& target = shadows_[transfer.buffer];
    const Shadow& source = shadows_[transfer.source.buffer];
    const std::uint64_t start = (target.start + transfer.offset / target.cellBytes) * traceWordBytes;
    const std::uint64_t size = transfer.span().size() / target.cellBytes * traceWordBytes;
    if (target.cells == 0 || size == 0) {
        return;
    }
    if (transfer.direction == Transfer::Direction::Copy && source.cells != 0) {
        session_.queue.enqueueCopyBuffer(
            buffer_, buffer_, (source.start + transfer.source.offset / source.cellBytes) * traceWordBytes, start, size);
    } else {
        fillBytes(session_.queue, buffer_, start, size, 0);
    }
}

void TraceBuffer::describeArgument(const Binding& binding, std::uint64_t* entry) const {
    const auto* part = std::get_if<BufferBinding>(&binding);
    if (part == nullptr) {
        return;
    }
    const Shadow& shadow = shadows_[part->buffer];
    entry[CLC_SHADOW_START] = shadow.start + part->offset / shadow.cellBytes;
    entry[CLC_SHADOW_CELLS] = std::min(shadow.cells, partsOf(part->size, shadow.cellBytes));
    if (const RecordedBuffer& host = recording_.buffers[part->buffer]; host.image) {
        const auto& shape = host.contents.shape;
        entry[CLC_SHADOW_WIDTH] = shape.back();
        entry[CLC_SHADOW_HEIGHT] = shape.size() < 2 ? 1 : shape[shape.size() - 2];
    } else {
        entry[CLC_SHADOW_SHIFT] = std::countr_zero(shadow.cellBytes);
    }
}

std::uint64_t TraceBuffer::describeObjects(const Launch& launch) {
    const auto& objects = launch.traced.source->objects;
    const auto& bindings = launch.bound.bindings;
    tables_.assign((objects.size() + bindings.size()) * CLC_SHADOW_WORDS, 0);
    std::uint64_t* entry = tables_.data();
    std::uint64_t blockWords = 0;
    for (const MemoryObject& object : objects) {
        if (object.space == AddressSpace::Local) {
            const auto* given = object.parameter < 0 ? nullptr : std::get_if<LocalSpec>(&bindings[object.parameter]);
            const unsigned shift = std::countr_zero(object.granule);
            entry[CLC_SHADOW_START] = blockWords;
            entry[CLC_SHADOW_CELLS] = partsOf(given != nullptr ? given->bytes : object.size, 1ULL << shift);
            entry[CLC_SHADOW_SHIFT] = shift;
            entry[CLC_SHADOW_IS_LOCAL] = 1;
            blockWords += entry[CLC_SHADOW_CELLS];
        } else if (object.parameter >= 0 && static_cast<std::size_t>(object.parameter) < bindings.size()) {
            describeArgument(bindings[object.parameter], entry);
        }
        entry += CLC_SHADOW_WORDS;
    }
    for (const Binding& binding : bindings) {
        describeArgument(binding, entry);
        entry += CLC_SHADOW_WORDS;
    }
    return blockWords;
}

cl::Buffer TraceBuffer::prepare(const Launch& launch) {
    const std::uint64_t blockWords = describeObjects(launch);
    std::map<std::uint64_t, std::uint64_t> blockOfGroup;
    for (const trace::Window& window : launch.windows) {
        blockOfGroup[groupOfWindow(launch, window)] = 0;
    }
    const std::uint64_t groupsStart = tablesStart_ + tables_.size();
    windowsStart_ = groupsStart + blockOfGroup.size() * CLC_GROUP_WORDS;
    const std::uint64_t blocksStart = windowsStart_ + launch.windows.size() * CLC_WINDOW_WORDS;
    std::uint64_t end = blocksStart;
    for (auto& [group, block] : blockOfGroup) {
        block = std::exchange(end, end + blockWords);
        tables_.insert(tables_.end(), {group, block});
    }
    const std::uint64_t logsStart = end;
    for (const trace::Window& window : launch.windows) {
        std::array<std::uint64_t, CLC_WINDOW_WORDS> entry{};
        entry[CLC_WINDOW_ITEM] = window.first.worker - launch.traced.firstWorker;
        entry[CLC_WINDOW_FIRST] = window.first.step;
        entry[CLC_WINDOW_SIZE] = window.size;
        entry[CLC_WINDOW_LOG] = std::exchange(end, end + std::uint64_t{window.size} * CLC_RECORD_WORDS);
        entry[CLC_WINDOW_BLOCK] = blockOfGroup[groupOfWindow(launch, window)];
        tables_.insert(tables_.end(), entry.begin(), entry.end());
    }
    reserve(end);

    std::array<std::uint64_t, CLC_TRACE_HEADER> header{};
    header[CLC_TRACE_FIRST_WORKER] = launch.traced.firstWorker;
    header[CLC_TRACE_OBJECTS] = tablesStart_;
    header[CLC_TRACE_WINDOWS] = windowsStart_;
    header[CLC_TRACE_WINDOW_COUNT] = launch.windows.size();
    header[CLC_TRACE_GROUPS] = groupsStart;
    header[CLC_TRACE_GROUP_COUNT] = blockOfGroup.size();
    header[CLC_TRACE_SKIPS_OTHERS] = launch.skipsOthers ? 1 : 0;
    if (logsStart != blocksStart) {
        fillBytes(session_.queue, buffer_, blocksStart * traceWordBytes, (logsStart - blocksStart) * traceWordBytes, 0);
    }
    session_.queue.enqueueWriteBuffer(buffer_, CL_TRUE, 0, sizeof header, header.data());
    session_.queue.enqueueWriteBuffer(buffer_, CL_TRUE, tablesStart_ * traceWordBytes, tables_.size() * traceWordBytes,
                                      tables_.data());
    return buffer_;
}

void TraceBuffer::read(std::uint64_t start, std::uint64_t words, void* into) const {
    if (words != 0) {
        session_.queue.enqueueReadBuffer(buffer_, CL_TRUE, start * traceWordBytes, words * traceWordBytes, into);
    }
}

std::vector<trace::History> TraceBuffer::histories(const Launch& launch) const {
    std::vector<std::array<std::uint64_t, CLC_WINDOW_WORDS>> entries(launch.windows.size());
    read(windowsStart_, entries.size() * CLC_WINDOW_WORDS, entries.data());
    std::vector<trace::History> histories;
    histories.reserve(entries.size());
    for (const auto& entry : entries) {
        const trace::Window& window = launch.windows[histories.size()];
        const std::uint64_t steps = entry[CLC_WINDOW_STEPS];
        const std::uint64_t logged = steps - std::min<std::uint64_t>(steps, window.first.step);
        std::vector<trace::Record> records(std::min<std::uint64_t>(logged, window.size));
        read(entry[CLC_WINDOW_LOG], records.size() * CLC_RECORD_WORDS, records.data());
        histories.emplace_back(launch.traced, window.first, std::move(records), steps);
    }
    return histories;
}

WorkItem TraceBuffer::groupSize() const {
    WorkItem size{};
    read(CLC_TRACE_GROUP_SIZE, size.size(), size.data());
    std::ranges::replace(size, 0, 1);
    return size;
}

std::vector<trace::Moment> TraceBuffer::writersOf(std::size_t buffer) const {
    static_assert(sizeof(trace::Moment) == traceWordBytes);
    std::vector<trace::Moment> writers(shadows_[buffer].cells);
    read(shadows_[buffer].start, writers.size(), writers.data());
    return writers;
}

}  // namespace clcheck
