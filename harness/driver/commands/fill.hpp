#pragma once

#include <vector>

#include "driver/devices/opencl.hpp"

namespace clcheck {

/// Far faster than a fill with a pattern of one byte.
cl::Event fillBytes(const cl::CommandQueue& queue, const cl::Buffer& buffer, std::size_t offset, std::size_t size,
                    cl_uchar value, const std::vector<cl::Event>& waitFor = {});

}  // namespace clcheck
