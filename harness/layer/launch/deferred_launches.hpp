#pragma once

#include <functional>

#include "device/opencl.hpp"

namespace clcheck::layer {

/// Keeps a launch that could not be waited for. `collect` is called once `done` has ended, outside any callback.
void deferLaunch(const cl::CommandQueue& queue, const cl::Event& done, const cl::Event& last,
                 std::function<void()> collect);

bool hasDeferredLaunches();

/// Collects every launch that has ended.
void collectFinishedLaunches();

}  // namespace clcheck::layer
