#include "intercept/objects/written_bytes.hpp"

#include <algorithm>

#include "driver/commands/fill.hpp"
#include "driver/commands/launch.hpp"
#include "intercept/launch/deferred_launches.hpp"

namespace clcheck::layer {

namespace {

constexpr std::size_t largestRead = 1 << 20;

std::uint64_t newEra() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

void addGap(Gaps& gaps, Span hull, std::size_t byteCount) {
    gaps = {{gaps.byteCount == 0 ? hull.begin : gaps.hull.begin, hull.end}, gaps.byteCount + byteCount};
}

}  // namespace

WrittenBytes::WrittenBytes(cl_context context, std::size_t size, bool isInitialised)
    : size_(size), known_(Span{0, isInitialised ? size : 0}), era_(newEra()), service_(ServiceQueue::of(context)) {}

void WrittenBytes::markWritten(const Region& region, QueuePlace* place) {
    const std::lock_guard lock(mutex_);
    addKnown(region, place);
}

void WrittenBytes::markProven(const Region& region, cl_device_id device, QueuePlace* place) {
    const std::lock_guard lock(mutex_);
    deviceOfProofs_ = device;
    addKnown(region, place);
}

void WrittenBytes::avoidListing(const Region& region) {
    constexpr std::size_t mostListed = 1 << 17;
    if (deviceOfProofs_ != nullptr && known_.spanCount() + region.spanCount() > mostListed &&
        !region.contains(known_)) {
        createMap(deviceOfProofs_);
        known_ = {};
    }
}

bool WrittenBytes::hasMap() {
    const std::lock_guard lock(mutex_);
    return map_.buffer() != nullptr;
}

void WrittenBytes::assumeWritten(const Region& region, QueuePlace* place) {
    if (!countsAsWritten(region)) {
        restsOnAssumption_ = true;
    }
    markWritten(region, place);
}

bool WrittenBytes::countsAsWritten(const Region& region) {
    const std::lock_guard lock(mutex_);
    return known_.contains(region);
}

void WrittenBytes::changeMap(QueuePlace* place, const std::function<void(QueuePlace&)>& change) {
    if (place == nullptr) {
        QueuePlace own{queue_};
        change(own);
        map_.ready = own.isUsed ? own.waitFor.front() : map_.ready;
        queue_.flush();
        return;
    }
    if (map_.ready() != nullptr) {
        place->waitFor.push_back(map_.ready);
    }
    change(*place);
}

void WrittenBytes::addKnown(const Region& region, QueuePlace* place) {
    // The command that made it known may be held up in another queue.
    if (place == nullptr && known_.contains(region)) {
        return;
    }
    if (!known_.joinsAtOnce(region)) {
        avoidListing(region);
    }
    known_.add(region);
    // A launch that is enqueued already has the map, and may be waiting for this very write.
    if (isWhole() && !hasDeferredLaunches()) {
        dropMap();
    } else if (map_.buffer() != nullptr) {
        changeMap(place, [&](QueuePlace& at) { fillMap(at, map_.buffer, region, 1); });
    }
}

void WrittenBytes::removeKnown(const Region& region) {
    avoidListing(region);
    known_.remove(region);
    era_ = newEra();
}

void WrittenBytes::copyFrom(WrittenBytes& source, const Region& from, const Region& to, cl_device_id device,
                            QueuePlace* place) {
    std::unique_lock lock(mutex_, std::defer_lock);
    std::unique_lock sourceLock(source.mutex_, std::defer_lock);
    &source == this ? lock.lock() : std::lock(lock, sourceLock);
    restsOnAssumption_ = restsOnAssumption_ || source.restsOnAssumption_ || (!isTracked_ && !source.isWhole());
    if (!isTracked_ || source.known_.contains(from)) {
        addKnown(to, place);
        return;
    }
    source.createMap(device);
    createMap(device);
    removeKnown(to);
    if (place != nullptr && source.map_.ready() != nullptr) {
        place->waitFor.push_back(source.map_.ready);
    }
    changeMap(place, [&](QueuePlace& at) { copyMap(at, source.map_.buffer, from, map_.buffer, to); });
    source.map_.ready = place == nullptr ? map_.ready : source.map_.ready;
    usesOfMap_ = usesAtNextLook_ = 1;
}

void WrittenBytes::markUnwritten(const Region& region, cl_device_id device, QueuePlace* place) {
    const std::lock_guard lock(mutex_);
    if (!isTracked_) {
        return;
    }
    // A launch that is enqueued later may still run first.
    if (place != nullptr) {
        createMap(device);
    }
    removeKnown(region);
    if (map_.buffer() != nullptr) {
        changeMap(place, [&](QueuePlace& at) { fillMap(at, map_.buffer, region, 0); });
    }
}

void WrittenBytes::trustOnlyMap() {
    const std::lock_guard lock(mutex_);
    if (isTracked_ && map_.buffer() != nullptr) {
        removeKnown(Region(Span{0, size_}));
    }
}

Gaps WrittenBytes::gapsIn(const Region& region) {
    const std::lock_guard lock(mutex_);
    Gaps gaps;
    if (known_.contains(region)) {
        return gaps;
    }
    bool isAllWritten = map_.buffer() != nullptr;
    Span window;
    std::string marks;
    // Looks at the start of the span, and says where it has stopped.
    const auto lookAt = [&](Span span) {
        if (map_.buffer() == nullptr) {
            addGap(gaps, span, span.size());
            return span.end;
        }
        if (!window.contains(span.begin)) {
            window = {span.begin, std::min(span.begin + largestRead, region.hull().end)};
            marks.resize(window.size());
            queue_.enqueueReadBuffer(map_.buffer, CL_TRUE, window.begin, marks.size(), marks.data());
        }
        const std::string_view part = std::string_view(marks).substr(span.begin - window.begin, span.size());
        // Comparing it with itself, one byte on, is the fastest way to see that all marks are alike.
        if (part.front() != 1 || part.substr(1) != part.substr(0, part.size() - 1)) {
            isAllWritten = false;
            if (const auto count = static_cast<std::size_t>(std::ranges::count(part, '\0')); count != 0) {
                addGap(gaps, {span.begin + part.find('\0'), span.begin + part.rfind('\0') + 1}, count);
            }
        }
        return span.begin + part.size();
    };
    region.forEachSpan([&](Span span) {
        for (Span unknown = known_.firstGapIn(span); unknown.size() != 0;) {
            unknown = known_.firstGapIn({lookAt(unknown), span.end});
        }
    });
    if (isAllWritten) {
        avoidListing(region);
        known_.add(region);
    }
    if (isWhole()) {
        dropMap();
    }
    return gaps;
}

void WrittenBytes::stopTracking() {
    const std::lock_guard lock(mutex_);
    isTracked_ = false;
    restsOnAssumption_ = restsOnAssumption_ || !isWhole();
    addKnown(Region(Span{0, size_}));
}

std::uint64_t WrittenBytes::era() {
    const std::lock_guard lock(mutex_);
    return isWhole() ? 0 : era_;
}

void WrittenBytes::catchUp() {
    const std::lock_guard lock(mutex_);
    // Looking costs a read from the device, and some buffers are never filled, so it is done ever more rarely.
    if (map_.buffer() == nullptr || usesOfMap_ < usesAtNextLook_) {
        return;
    }
    usesAtNextLook_ = 2 * usesOfMap_;
    std::string marks;
    for (std::size_t chunk = 1 << 12; !isWhole(); chunk = std::min(chunk * 16, largestRead)) {
        const std::size_t begin = known_.firstGapIn({0, size_}).begin;
        marks.resize(std::min(chunk, size_ - begin));
        queue_.enqueueReadBuffer(map_.buffer, CL_TRUE, begin, marks.size(), marks.data());
        const std::size_t gap = marks.find_first_not_of('\1');
        const Region prefix(Span{0, begin + std::min(gap, marks.size())});
        if (!known_.contains(prefix)) {
            avoidListing(prefix);
            known_.add(prefix);
        }
        if (gap != std::string::npos) {
            return;
        }
    }
    dropMap();
}

WrittenMap WrittenBytes::mapForLaunch(cl_device_id device) {
    const std::lock_guard lock(mutex_);
    if (isWhole()) {
        dropMap();
        return {};
    }
    createMap(device);
    ++usesOfMap_;
    if (map_.ready() != nullptr && map_.ready.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE) {
        map_.ready = cl::Event();
    }
    return map_;
}

void WrittenBytes::moveToHost() {
    const std::lock_guard lock(mutex_);
    if (map_.buffer() != nullptr) {
        std::vector<cl_uchar> marks(size_);
        queue_.enqueueReadBuffer(map_.buffer, CL_TRUE, 0, size_, marks.data());
        for (auto end = marks.begin(); end != marks.end();) {
            const auto begin = std::find(end, marks.end(), 1);
            end = std::find_if(begin, marks.end(), [](cl_uchar mark) { return mark != 1; });
            known_.add(
                {static_cast<std::size_t>(begin - marks.begin()), static_cast<std::size_t>(end - marks.begin())});
        }
    }
    dropMap();
    service_->close();
}

void WrittenBytes::createMap(cl_device_id device) {
    if (map_.buffer() != nullptr) {
        return;
    }
    constexpr std::size_t mostFills = 16;
    const cl::CommandQueue queue = service_->get(device);
    const auto context = queue.getInfo<CL_QUEUE_CONTEXT>();
    WrittenMap map;
    if (known_.spanCount() > mostFills) {
        std::vector<cl_uchar> marks(size_);
        known_.forEachSpan([&](Span span) { std::fill_n(marks.data() + span.begin, span.size(), 1); });
        map.buffer = cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size_, marks.data());
    } else {
        map.buffer = cl::Buffer(context, CL_MEM_READ_WRITE, size_);
        map.ready = fillBytes(queue, map.buffer, 0, size_, 0);
        for (const auto& [begin, end] : known_.spans()) {
            map.ready = fillBytes(queue, map.buffer, begin, end - begin, 1);
        }
        queue.flush();
    }
    queue_ = queue;
    map_ = map;
}

void WrittenBytes::dropMap() {
    map_ = {};
    queue_ = cl::CommandQueue();
    usesOfMap_ = 0;
    usesAtNextLook_ = 1;
}

}  // namespace clcheck::layer
