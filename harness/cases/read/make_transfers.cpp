#include "cases/read/make_transfers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/read/make_buffer.hpp"

namespace clcheck {
namespace {

std::size_t indexOfBuffer(const Recording& recording, const std::string& name) {
    const auto buffer = std::ranges::find(recording.buffers, name, &RecordedBuffer::name);
    if (buffer == recording.buffers.end()) {
        throw Error(fmt::format("no launch takes '{}' as a buffer, so it needs a 'type'", name));
    }
    return static_cast<std::size_t>(buffer - recording.buffers.begin());
}

/// A recording can only write an image whole, from the host.
Transfer writeOfImage(const Transfer& copy, const Recording& recording) {
    const RecordedBuffer& from = recording.buffers[copy.source.buffer];
    const bool changes =
        !from.writers.empty() || std::ranges::count(recording.transfers, copy.source.buffer, &Transfer::buffer) != 0;
    if (changes || from.startsUninitialized() || copy.source.size != from.byteCount ||
        from.byteCount != recording.buffers[copy.buffer].byteCount) {
        throw Error("an image is copied whole, and from an entry that nothing changes");
    }
    return {Transfer::Direction::Write, copy.buffer, copy.launchesBefore, from.contents.bytes};
}

Transfer transferOf(const CopySpec& copy, const Recording& recording) {
    Transfer transfer{Transfer::Direction::Copy, indexOfBuffer(recording, copy.to), copy.launchesBefore};
    transfer.source = partOf(recording.buffers, indexOfBuffer(recording, copy.from.buffer), copy.from);
    const RecordedBuffer& to = recording.buffers[transfer.buffer];
    const std::size_t elements = (transfer.source.size + to.element.size - 1) / to.element.size;
    transfer.offset = partOf(recording.buffers, transfer.buffer, {copy.to, copy.toOffset, elements}).offset;
    const auto [low, high] = std::minmax(transfer.offset, transfer.source.offset);
    if (transfer.buffer == transfer.source.buffer && high - low < transfer.source.size) {
        throw Error(fmt::format("the two parts of '{}' overlap", copy.to));
    }
    return to.image || recording.buffers[transfer.source.buffer].image ? writeOfImage(transfer, recording) : transfer;
}

}  // namespace

void addCopies(const Variant& variant, Recording& recording) {
    for (const CopySpec& copy : variant.copies) {
        Transfer transfer = copy.place.blame("copy", [&] { return transferOf(copy, recording); });
        Location& location = recording.buffers[transfer.buffer].location;
        location = location.line == 0 ? recording.buffers[transfer.source.buffer].location : location;
        recording.transfers.push_back(std::move(transfer));
    }
}

}  // namespace clcheck
