#pragma once

#include "model/trace.hpp"
#include "trace/recording.hpp"

namespace clcheck::trace {

/// Each statement and condition of the worker in order, up to `mostSteps` of them.
Trace traceWorkItem(Recording& recording, std::uint32_t worker, std::size_t mostSteps);

}  // namespace clcheck::trace
