#include "intercept/capture/recorder.hpp"

#include <algorithm>
#include <set>

#include "core/support/cache.hpp"

namespace clcheck::layer {
namespace {

struct MemoryContents {
    std::vector<std::byte> bytes;
    std::vector<std::uint8_t> written;  ///< 1 or 0 for each byte. Empty when all are written.

    MemoryContents(const cl::CommandQueue& queue, const SavedMemory& memory)
        : bytes(memory.size), written(memory.writtenMap() == nullptr ? 0 : memory.size) {
        queue.enqueueReadBuffer(memory.contents, CL_TRUE, 0, bytes.size(), bytes.data());
        if (!written.empty()) {
            queue.enqueueReadBuffer(memory.writtenMap, CL_TRUE, 0, written.size(), written.data());
        }
        // A copy of an unwritten value is as good as unwritten.
        std::ranges::replace_if(
            written, [](std::uint8_t mark) { return mark != 1; }, 0);
        written.resize(std::ranges::count(written, 0) == 0 ? 0 : written.size());
    }

    [[nodiscard]] std::string digest() const {
        return contentHash({reinterpret_cast<const char*>(bytes.data()), bytes.size()}) +
               contentHash({reinterpret_cast<const char*>(written.data()), written.size()});
    }
};

}  // namespace

Recorder::KnownMemory& Recorder::follow(const SavedMemory& memory, const std::string& name,
                                        const cl::CommandQueue& queue) {
    MemoryContents contents(queue, memory);
    const std::string digest = contents.digest();
    const ElementType type = memory.image ? memory.image->pixel() : ElementType{};
    const auto shape = memory.image ? memory.imageShape : std::vector{memory.size};
    const auto [entry, isNew] = known_.try_emplace(memory.origin);
    KnownMemory& known = entry->second;
    // A handle may come back as another object.
    if (isNew || recording.buffers[known.buffer].contents.shape != shape ||
        recording.buffers[known.buffer].image != memory.image) {
        known.buffer = recording.buffers.size();
        recording.buffers.push_back({.name = name,
                                     .element = ElementLayout::of(type),
                                     .contents = {type, shape, std::move(contents.bytes)},
                                     .byteCount = memory.size,
                                     .written = std::move(contents.written),
                                     .image = memory.image});
    } else if (known.digest != digest) {
        recording.transfers.push_back({Transfer::Direction::Write, known.buffer, recording.launches.size(),
                                       std::move(contents.bytes), std::move(contents.written)});
    }
    known.digest = digest;
    return known;
}

void Recorder::add(const ProgramSource& source, const KernelSignature& kernel, const Snapshot& before,
                   const std::vector<Argument>* after) {
    // A new one, since the program's may be held up.
    const cl::CommandQueue queue(before.context, before.device);
    RecordedLaunch launch{kernel, before.bindings, before.range, addProgram(recording, source, kernel.name)};
    std::vector<KnownMemory*> known(before.memories.size());
    std::set<std::size_t> written;
    for (std::size_t index = 0; index < launch.bindings.size(); ++index) {
        if (auto* part = std::get_if<BufferBinding>(&launch.bindings[index])) {
            const std::size_t memory = part->buffer;
            known[memory] = known[memory] != nullptr
                                ? known[memory]
                                : &follow(before.memories[memory], kernel.parameters[index].name, queue);
            part->buffer = known[memory]->buffer;
            if (kernel.parameters[index].isWritten && written.insert(memory).second) {
                recording.buffers[part->buffer].writers.push_back(recording.launches.size());
            }
        }
    }
    std::vector<cl::Event> copies;
    const Snapshot left =
        after != nullptr ? takeSnapshot(queue, *after, before.range, copies, SnapshotExtent::Whole) : Snapshot{};
    for (const std::size_t memory : written) {
        known[memory]->digest = after != nullptr ? MemoryContents(queue, left.memories[memory]).digest() : "";
    }
    queue.finish();
    recording.launches.push_back(std::move(launch));
}

}  // namespace clcheck::layer
