#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>

#include "intercept/launch/service_queue.hpp"
#include "intercept/objects/written_map.hpp"

namespace clcheck::layer {

/// Bytes that nothing has written.
struct Gaps {
    Span hull;
    std::size_t byteCount = 0;
};

/// Which bytes of a buffer have been written. What the host knows is kept as ranges. A map on the device exists only
/// from the first launch that needs one until the buffer is seen to be wholly written.
///
/// Without a `place`, no launch may be in flight.
class WrittenBytes {
public:
    WrittenBytes(cl_context context, std::size_t size, bool isInitialised);

    void markWritten(const Region& region, QueuePlace* place = nullptr);
    /// For a launch, which can write millions of rows. Where those are too many to list, they go into a map on its
    /// device.
    void markProven(const Region& region, cl_device_id device, QueuePlace* place);
    /// For a command that may or may not write each of these bytes.
    void assumeWritten(const Region& region, QueuePlace* place = nullptr);
    /// Whether some bytes count as written only because nothing is known of them.
    [[nodiscard]] bool restsOnAssumption() const { return restsOnAssumption_; }
    /// Without a look at the map, and whether or not that rests on an assumption.
    [[nodiscard]] bool countsAsWritten(const Region& region);
    /// The copy is as initialised as its source.
    void copyFrom(WrittenBytes& source, const Region& from, const Region& to, cl_device_id device, QueuePlace* place);
    /// The contents are undefined again.
    void markUnwritten(const Region& region, cl_device_id device, QueuePlace* place);
    /// For a launch that may have stored unwritten values in it.
    void trustOnlyMap();
    /// It waits for the device, and no launch may be in flight.
    Gaps gapsIn(const Region& region);
    /// For memory that can be written in ways that the layer does not see.
    void stopTracking();

    /// While this stays the same, bytes have only been added. No two buffers have the same, but for 0 when all is
    /// written.
    [[nodiscard]] std::uint64_t era();
    /// Now and then, learns from the map. It waits for the device, and no launch may be in flight.
    void catchUp();
    [[nodiscard]] bool hasMap();
    WrittenMap mapForLaunch(cl_device_id device);
    /// Gives up all OpenCL objects, and loses no knowledge. No launch may be in flight.
    void moveToHost();

private:
    [[nodiscard]] bool isWhole() const { return known_.contains(Span{0, size_}); }
    void addKnown(const Region& region, QueuePlace* place = nullptr);
    /// Before a change that would list each row of `known_` and of the region.
    void avoidListing(const Region& region);
    void removeKnown(const Region& region);
    void changeMap(QueuePlace* place, const std::function<void(QueuePlace&)>& change);
    void createMap(cl_device_id device);
    void dropMap();

    std::mutex mutex_;
    std::size_t size_;
    bool isTracked_ = true;
    std::atomic<bool> restsOnAssumption_ = false;
    Region known_;  ///< Certainly written. The map, if there is one, knows of more.
    std::uint64_t era_;
    cl_device_id deviceOfProofs_ = nullptr;
    std::shared_ptr<ServiceQueue> service_;
    cl::CommandQueue queue_;  ///< Null unless there is a map.
    WrittenMap map_;
    std::uint64_t usesOfMap_ = 0;
    std::uint64_t usesAtNextLook_ = 1;
};

}  // namespace clcheck::layer
