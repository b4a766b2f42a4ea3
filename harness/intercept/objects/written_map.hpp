#pragma once

#include <vector>

#include "core/data/region.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck::layer {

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

    void follow(const cl::Event& change) {
        waitFor = {change};
        isUsed = true;
    }
};

// A rectangle takes these one or two commands, however many rows it has.

void fillMap(QueuePlace& place, const cl::Buffer& map, const Region& region, cl_uchar mark);
/// Both regions have the same bytes in the same order, but their rows may join up differently.
void copyMap(QueuePlace& place, const cl::Buffer& source, const Region& from, const cl::Buffer& target,
             const Region& to);

}  // namespace clcheck::layer
