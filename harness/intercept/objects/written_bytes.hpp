#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "core/data/region.hpp"
#include "intercept/launch/service_queue.hpp"

namespace clcheck::layer {

struct CopiedSpan {
    Span source;
    std::size_t target = 0;
};

/// A BufferArgument::writtenMap, and the event that a command which uses it must wait for. Either may be null.
struct WrittenMap {
    cl::Buffer buffer;
    cl::Event ready;
};

/// A place among the program's own commands. While launches are in flight, a map must change there and not at once.
struct QueuePlace {
    cl::CommandQueue queue;
    std::vector<cl::Event> waitFor;  ///< Each change puts itself in place of these.
    bool isUsed = false;
};

/// Which bytes of a buffer have been written. Commands of the host are kept as ranges. A map on the device exists only
/// from the first launch on a partly written buffer until the buffer is seen to be wholly written.
///
/// Without a `place`, no launch may be in flight.
class WrittenBytes {
public:
    WrittenBytes(cl_context context, std::size_t size, bool isInitialised);

    void markWritten(const std::vector<Span>& spans, QueuePlace* place = nullptr);
    /// For a command that may or may not write each of these bytes.
    void assumeWritten(const std::vector<Span>& spans, QueuePlace* place = nullptr);
    /// Whether some bytes count as written only because nothing is known of them.
    [[nodiscard]] bool restsOnAssumption() const { return restsOnAssumption_; }
    [[nodiscard]] bool isKnownToBeWritten(const std::vector<Span>& spans);
    /// The copy is as initialised as its source.
    void copyFrom(WrittenBytes& source, const std::vector<CopiedSpan>& spans, cl_device_id device, QueuePlace* place);
    /// The contents are undefined again.
    void markUnwritten(Span span, cl_device_id device, QueuePlace* place);
    /// The parts of the span that nothing has written. It waits for the device, and no launch may be in flight.
    std::vector<Span> gapsIn(Span span);
    /// For memory that can be written in ways that the layer does not see.
    void stopTracking();

    WrittenMap mapForLaunch(cl_device_id device, bool mayBlock);
    /// Gives up all OpenCL objects, and loses no knowledge. No launch may be in flight.
    void moveToHost();

private:
    [[nodiscard]] bool isWhole() const { return known_.contains(Span{0, size_}); }
    void addKnown(Span span, QueuePlace* place = nullptr);
    void fillMap(Span span, cl_uchar mark, QueuePlace* place);
    void createMap(cl_device_id device);
    void learnWrittenPrefix();
    void dropMap();

    std::mutex mutex_;
    std::size_t size_;
    bool isTracked_ = true;
    std::atomic<bool> restsOnAssumption_ = false;
    Region known_;  ///< Certainly written. The map, if there is one, knows of more.
    std::shared_ptr<ServiceQueue> service_;
    cl::CommandQueue queue_;  ///< Null unless there is a map.
    WrittenMap map_;
    std::uint64_t launchesWithMap_ = 0;
};

}  // namespace clcheck::layer
