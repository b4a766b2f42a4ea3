#include "intercept/objects/written_bytes.hpp"

#include <algorithm>
#include <bit>

#include "driver/commands/fill.hpp"
#include "driver/commands/launch.hpp"
#include "intercept/launch/deferred_launches.hpp"

namespace clcheck::layer {

WrittenBytes::WrittenBytes(cl_context context, std::size_t size, bool isInitialised)
    : size_(size), service_(ServiceQueue::of(context)) {
    known_.add({0, isInitialised ? size : 0});
}

void WrittenBytes::markWritten(const std::vector<Span>& spans, QueuePlace* place) {
    const std::lock_guard lock(mutex_);
    for (const Span& span : spans) {
        addKnown(span, place);
    }
    if (map_.buffer() != nullptr) {
        queue_.flush();
    }
}

void WrittenBytes::assumeWritten(const std::vector<Span>& spans, QueuePlace* place) {
    if (!isKnownToBeWritten(spans)) {
        restsOnAssumption_ = true;
    }
    markWritten(spans, place);
}

bool WrittenBytes::isKnownToBeWritten(const std::vector<Span>& spans) {
    const std::lock_guard lock(mutex_);
    return !restsOnAssumption_ && std::ranges::all_of(spans, [&](Span span) { return known_.contains(span); });
}

void WrittenBytes::fillMap(Span span, cl_uchar mark, QueuePlace* place) {
    if (place == nullptr) {
        map_.ready = fillBytes(queue_, map_.buffer, span.begin, span.size(), mark);
        return;
    }
    if (map_.ready() != nullptr) {
        place->waitFor.push_back(map_.ready);
    }
    place->waitFor = {fillBytes(place->queue, map_.buffer, span.begin, span.size(), mark, place->waitFor)};
    place->isUsed = true;
}

void WrittenBytes::addKnown(Span span, QueuePlace* place) {
    // The command that made it known may be held up in another queue.
    if (known_.contains(span) && place == nullptr) {
        return;
    }
    known_.add(span);
    // A launch that is enqueued already has the map, and may be waiting for this very write.
    if (isWhole() && !hasDeferredLaunches()) {
        dropMap();
    } else if (map_.buffer() != nullptr) {
        fillMap(span, 1, place);
    }
}

void WrittenBytes::copyFrom(WrittenBytes& source, const std::vector<CopiedSpan>& spans, cl_device_id device,
                            QueuePlace* place) {
    std::unique_lock lock(mutex_, std::defer_lock);
    std::unique_lock sourceLock(source.mutex_, std::defer_lock);
    &source == this ? lock.lock() : std::lock(lock, sourceLock);
    restsOnAssumption_ = restsOnAssumption_ || source.restsOnAssumption_ || (!isTracked_ && !source.isWhole());
    for (const auto& [from, to] : spans) {
        if (!isTracked_ || source.known_.contains(from)) {
            addKnown({to, to + from.size()}, place);
            continue;
        }
        source.createMap(device);
        createMap(device);
        known_.remove({to, to + from.size()});
        if (place == nullptr) {
            queue_.enqueueCopyBuffer(source.map_.buffer, map_.buffer, from.begin, to, from.size(), nullptr,
                                     &map_.ready);
            source.map_.ready = map_.ready;
        } else {
            std::ranges::copy_if(std::array{map_.ready, source.map_.ready}, std::back_inserter(place->waitFor),
                                 [](const cl::Event& ready) { return ready() != nullptr; });
            cl::Event copied;
            place->queue.enqueueCopyBuffer(source.map_.buffer, map_.buffer, from.begin, to, from.size(),
                                           &place->waitFor, &copied);
            *place = {place->queue, {copied}, true};
        }
        launchesWithMap_ = 1;
    }
    if (map_.buffer() != nullptr) {
        queue_.flush();
    }
}

void WrittenBytes::markUnwritten(Span span, cl_device_id device, QueuePlace* place) {
    const std::lock_guard lock(mutex_);
    if (!isTracked_) {
        return;
    }
    // A launch that is enqueued later may still run first.
    if (place != nullptr) {
        createMap(device);
    }
    known_.remove(span);
    if (map_.buffer() != nullptr) {
        fillMap(span, 0, place);
        queue_.flush();
    }
}

std::vector<Span> WrittenBytes::gapsIn(Span span) {
    constexpr std::size_t largestRead = 1 << 20;
    const std::lock_guard lock(mutex_);
    std::vector<Span> gaps;
    std::string marks;
    for (Span unknown = known_.firstGapIn(span); unknown.size() != 0;
         unknown = known_.firstGapIn({unknown.begin + marks.size(), span.end})) {
        const std::size_t begin = unknown.begin;
        marks.assign(std::min(unknown.size(), largestRead), 0);
        if (map_.buffer() != nullptr) {
            queue_.enqueueReadBuffer(map_.buffer, CL_TRUE, begin, marks.size(), marks.data());
        }
        for (auto gap = marks.find('\0'); gap != std::string::npos; gap = marks.find('\0', gaps.back().end - begin)) {
            gaps.push_back({begin + gap, begin + std::min(marks.find_first_not_of('\0', gap), marks.size())});
        }
        // The next read of these bytes is then free.
        known_.add({begin, begin + std::min(marks.find_first_not_of('\1'), marks.size())});
    }
    return gaps;
}

void WrittenBytes::stopTracking() {
    const std::lock_guard lock(mutex_);
    isTracked_ = false;
    restsOnAssumption_ = restsOnAssumption_ || !isWhole();
    addKnown({0, size_});
}

WrittenMap WrittenBytes::mapForLaunch(cl_device_id device, bool mayBlock) {
    const std::lock_guard lock(mutex_);
    // Looking costs a read from the device, and some buffers are never filled, so it is done ever more rarely.
    if (map_.buffer() != nullptr && mayBlock && !hasDeferredLaunches() && std::has_single_bit(launchesWithMap_)) {
        learnWrittenPrefix();
    }
    if (isWhole()) {
        dropMap();
        return {};
    }
    createMap(device);
    ++launchesWithMap_;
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
        for (const auto& [begin, end] : known_.spans()) {
            std::fill(marks.data() + begin, marks.data() + end, 1);
        }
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

void WrittenBytes::learnWrittenPrefix() {
    constexpr std::size_t largestRead = 1 << 20;
    std::vector<cl_uchar> marks;
    for (std::size_t chunk = 1 << 12; !isWhole(); chunk = std::min(chunk * 16, largestRead)) {
        const std::size_t begin = known_.firstGapIn({0, size_}).begin;
        marks.resize(std::min(chunk, size_ - begin));
        queue_.enqueueReadBuffer(map_.buffer, CL_TRUE, begin, marks.size(), marks.data());
        const std::size_t gap =
            std::string_view(reinterpret_cast<const char*>(marks.data()), marks.size()).find_first_not_of('\1');
        known_.add({begin, begin + std::min(gap, marks.size())});
        if (gap != std::string_view::npos) {
            return;
        }
    }
}

void WrittenBytes::dropMap() {
    map_ = {};
    queue_ = cl::CommandQueue();
    launchesWithMap_ = 0;
}

}  // namespace clcheck::layer
