#include "intercept/lineage/settle.hpp"

#include "core/support/error.hpp"
#include "driver/commands/memory_views.hpp"
#include "driver/commands/read_back.hpp"
#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/capture/capture_snapshot.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/lineage/deliveries.hpp"

namespace clcheck::layer {
namespace {

void makeRoomFor(std::size_t bytes) {
    constexpr std::size_t mostBytesOfObject = 128 << 20;
    constexpr std::size_t usualBytes = 256 << 20;
    constexpr std::size_t mostBytes = 512 << 20;
    if (bytes > mostBytesOfObject) {
        throw Error("a buffer has more than 128 MiB");
    }
    while (LineageStep::bytesKept() + bytes > usualBytes && forgetOldestDelivery()) {
    }
    if (LineageStep::bytesKept() + bytes > mostBytes) {
        throw Error("the copies of the buffers would take more than 512 MiB");
    }
}

class ContentsReader {
public:
    ContentsReader(const host::Memory& memory, cl_mem handle, const CommandPlace& place)
        : memory_(memory), handle_(handle), place_(place), permit_(place.isHeldUp, false) {}

    std::vector<std::byte> part(Span span) {
        prepareFor(span.size());
        return read(cl::Buffer(rootOf(handle_), true), span);
    }

    /// A blank one is only described.
    RecordedBuffer whole(bool isBlank) {
        const std::size_t size = memory_.storage->size;
        RecordedBuffer buffer{.role = isBlank ? Role::Scratch : Role::In,
                              .element = ElementLayout::of(ElementType{}),
                              .contents = {{}, {size}},
                              .byteCount = size};
        if (!memory_.image) {
            buffer.contents.bytes = isBlank ? std::vector<std::byte>() : part({0, size});
            return buffer;
        }
        prepareFor(size);
        const SavedMemory saved = takeSnapshot(place_.queue, {ImageArgument{cl::Memory(handle_, true)}}, {},
                                               place_.waitFor, SnapshotExtent::Whole)
                                      .memories.front();
        buffer.image = saved.image;
        buffer.element = ElementLayout::of(saved.image->pixel());
        buffer.contents = {saved.image->pixel(), saved.imageShape, read(saved.contents, {0, saved.size})};
        buffer.byteCount = saved.size;
        return buffer;
    }

private:
    void prepareFor(std::size_t bytes) {
        if (!permit_.isUnlimited() && !permit_.outlastCallbacks(place_.queue, place_.waitFor)) {
            throw Error("a command may have been waiting for the program, so its data could not be copied");
        }
        if (handle_ == nullptr) {
            throw Error("the host has changed a part of the shared memory");
        }
        makeRoomFor(bytes);
    }

    std::vector<std::byte> read(cl::Buffer buffer, Span span) {
        std::vector<std::byte> bytes(span.size());
        if ((buffer.getInfo<CL_MEM_FLAGS>() & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0) {
            const cl::Buffer copy(buffer.getInfo<CL_MEM_CONTEXT>(), CL_MEM_READ_WRITE, span.size());
            cl::Event copied;
            place_.queue.enqueueCopyBuffer(buffer, copy, span.begin, 0, span.size(), &place_.waitFor, &copied);
            place_.waitFor = {copied};
            buffer = copy;
            span = {0, span.size()};
        }
        readWithoutFinishing(place_.queue, buffer, span.begin, bytes, place_.waitFor);
        return bytes;
    }

    const host::Memory& memory_;
    cl_mem handle_;
    CommandPlace place_;
    PermitToWait permit_;
};

/// The call from which a storage has all of its contents. It has no name when they are undefined.
PendingWrite originOfContents(const host::Memory& memory, const Lineage& lineage, bool isAsCreated, bool hasHostData) {
    if (isAsCreated) {
        return {{},
                !hasHostData ? "" : (memory.image ? "clCreateImage" : "clCreateBuffer"),
                memory.storage->created.location()};
    }
    const bool isOneWrite = lineage.pending.size() == 1 && lineage.pending.front().span.size() == memory.storage->size;
    return isOneWrite ? lineage.pending.front() : PendingWrite{{}, "earlier work, which is not followed,"};
}

}  // namespace

Lineage& lineageOf(host::Storage& storage) {
    if (!storage.lineage) {
        storage.lineage = std::make_shared<Lineage>();
        storage.lineage->isFromCreation = storage.history.empty() && !storage.isShared;
    }
    return *storage.lineage;
}

Lineage copyOfLineage(host::Storage& storage) {
    const Model model;
    return lineageOf(storage);
}

RecordedBuffer readContents(const host::Memory& memory, cl_mem handle, const CommandPlace& place) {
    return ContentsReader(memory, handle, place).whole(false);
}

StepPointer settleLineage(const host::Memory& memory, cl_mem handle, const CommandPlace& place, bool startsAnew) {
    host::Storage& storage = *memory.storage;
    if (memory.image.has_value() != storage.image.has_value()) {
        throw Error("an image shares its memory with a buffer");
    }
    Lineage lineage = copyOfLineage(storage);
    const auto isWhole = [&](const PendingWrite& write) { return memory.image || write.span.size() == storage.size; };
    const bool isOverwritten = std::ranges::any_of(lineage.pending, isWhole);
    startsAnew = startsAnew || !lineage.last || lineage.last->isTooLong() || isOverwritten;
    if (!startsAnew && lineage.pending.empty()) {
        return lineage.last;
    }
    ContentsReader reader(memory, handle, place);
    StepPointer last = lineage.last;
    if (startsAnew) {
        const bool isAsCreated = lineage.isFromCreation && !last && !isOverwritten;
        const bool hasHostData =
            isAsCreated && (cl::Memory(rootOf(handle), true).getInfo<CL_MEM_FLAGS>() & host::hostPointerFlags) != 0;
        const PendingWrite origin = originOfContents(memory, lineage, isAsCreated, hasHostData);
        ContentsStep contents{storage.number, reader.whole(origin.function.empty())};
        contents.buffer.givenBy = origin.function;
        contents.buffer.givenAt = origin.site;
        last = std::make_shared<const LineageStep>(std::move(contents), std::vector<StepPointer>());
        // Otherwise the copy has them already.
        lineage.pending.resize(isAsCreated ? lineage.pending.size() : 0);
    }
    for (const PendingWrite& write : lineage.pending) {
        last = std::make_shared<const LineageStep>(Transfer{.direction = Transfer::Direction::Write,
                                                            .buffer = storage.number,
                                                            .bytes = reader.part(write.span),
                                                            .offset = write.span.begin,
                                                            .function = write.function,
                                                            .site = write.site},
                                                   std::vector{last});
    }
    const Model model;
    lineageOf(storage).pending.clear();
    return lineageOf(storage).last = last;
}

}  // namespace clcheck::layer
