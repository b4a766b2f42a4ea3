#include "intercept/non_finite/version_copies.hpp"

#include <atomic>
#include <chrono>

#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/hooks/queues.hpp"
#include "intercept/launch/service_queue.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/lineage/keeping.hpp"
#include "intercept/lineage/settle.hpp"

namespace clcheck::layer {
namespace {

std::atomic<std::uint64_t> alarmsRaised = 1;
std::atomic<std::size_t> bytesInCopies = 0;

/// Small buffers are copied freely at first, and then at a rate that takes a few percent of the time.
class CopyAllowance {
public:
    bool take(std::size_t size) {
        const auto now = std::chrono::steady_clock::now();
        const std::chrono::duration<double> passed = now - std::exchange(last_, now);
        bytes_ = std::min(bytes_ + passed.count() * bytesEachSecond, mostBytes);
        const auto cost = static_cast<double>(std::max(size, bytesOfCommand));
        const bool isAllowed = size <= largestBuffer && cost <= bytes_;
        bytes_ -= isAllowed ? cost : 0;
        return isAllowed;
    }

private:
    static constexpr std::size_t largestBuffer = 1 << 20;
    static constexpr std::size_t bytesOfCommand = 8 << 10;
    static constexpr double mostBytes = 16 << 20;
    static constexpr double bytesEachSecond = 8 << 20;

    double bytes_ = mostBytes;
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

/// Null unless the storage is alive and has this version. Needs the model's lock.
const host::Memory* holderOfVersion(const Model& model, const VersionPointer& version) {
    const auto* memory = model.objects().detailsOf<host::Memory>(version->owner);
    return memory != nullptr && memory->storage->contents == version ? memory : nullptr;
}

/// `queue` is that of the command which has yet to finish the contents, or null.
CommandPlace placeForReading(const cl::Memory& owner, const cl::CommandQueue& queue) {
    if (queue() == nullptr) {
        const cl::Context context = owner.getInfo<CL_MEM_CONTEXT>();
        return {ServiceQueue::of(context())->get(context.getInfo<CL_CONTEXT_DEVICES>().front()())};
    }
    CommandPlace place{queue, {}, hasBlocker(Blocker::UserEvent)};
    if (!isInOrder(queue) && !place.isHeldUp) {
        queue.enqueueMarkerWithWaitList(nullptr, &place.waitFor.emplace_back());
    }
    return place;
}

}  // namespace

std::shared_ptr<const RecordedBuffer> contentsOf(const VersionPointer& version) {
    host::Memory memory;
    cl::Memory owner;
    cl::CommandQueue queue;
    {
        const Model model;
        const host::Memory* holder = holderOfVersion(model, version);
        const bool isFinished = !version->command || version->command->tick.isComplete();
        if (version->copy || holder == nullptr ||
            (!isFinished && model.objects().detailsOf<host::QueueOrder>(version->command->queue) == nullptr)) {
            return version->copy;
        }
        // Under the lock, no other thread can release them first.
        memory = *holder;
        owner = cl::Memory(static_cast<cl_mem>(const_cast<void*>(version->owner)), true);
        const void* unfinished = isFinished ? nullptr : version->command->queue;
        queue = cl::CommandQueue(static_cast<cl_command_queue>(const_cast<void*>(unfinished)), true);
    }
    std::optional<RecordedBuffer> contents;
    obstacleTo([&] { contents = readContents(memory, owner(), placeForReading(owner, queue)); });
    const Model model;
    memory = {};
    if (!contents || holderOfVersion(model, version) == nullptr) {
        return version->copy;
    }
    bytesInCopies += contents->byteCount;
    return {new RecordedBuffer(std::move(*contents)), [](const RecordedBuffer* copy) {
                bytesInCopies -= copy->byteCount;
                delete copy;
            }};
}

bool claimCopyOf(const Version& version) {
    constexpr std::size_t mostBytesInCopies = 256 << 20;
    const bool canBeReplayed = version.derivation && version.derivation->action != Derivation::Action::HostWrite;
    // A copy of what is known to be finite shortens a replay.
    if (version.copy || (canBeReplayed && !version.isKnownFinite) || bytesInCopies + version.size > mostBytesInCopies) {
        return false;
    }
    return (version.isWorthAnyCopy && !canBeReplayed) || processWide<CopyAllowance>().take(version.size);
}

void keepCopyOf(const VersionPointer& version) {
    auto copy = contentsOf(version);
    const Model model;
    version->copy = std::move(copy);
    if (version->copy && version->isKnownFinite) {
        version->derivation.reset();
    }
}

void keepIfNeeded(const host::Storage& storage) {
    VersionPointer needed;
    if (const Model model; storage.contents.use_count() > 1 && claimCopyOf(*storage.contents)) {
        needed = storage.contents;
    }
    if (needed) {
        keepCopyOf(needed);
    }
}

void keepBeforeRelease(const void* memory) {
    if (const auto details = detailsOf<host::Memory>(memory); details && !details->isSubBuffer) {
        keepIfNeeded(*details->storage);
    }
}

bool isWatchedClosely(FloatKernel& kernel) {
    const std::uint64_t alarm = alarmsRaised;
    return std::exchange(kernel.lastAlarm, alarm) != alarm;
}

void raiseAlarm() {
    ++alarmsRaised;
}

}  // namespace clcheck::layer
