#pragma once

#include <span>
#include <vector>

#include "driver/devices/opencl.hpp"

namespace clcheck {

/// For a program's queue. PoCL ends a blocking read by finishing the queue, in which a command may be waiting for the
/// program.
inline void readWithoutFinishing(const cl::CommandQueue& queue, const cl::Buffer& buffer, std::size_t offset,
                                 std::span<std::byte> into, const std::vector<cl::Event>& waitFor) {
    cl::Event read;
    queue.enqueueReadBuffer(buffer, CL_FALSE, offset, into.size(), into.data(), &waitFor, &read);
    queue.flush();
    read.wait();
}

}  // namespace clcheck
