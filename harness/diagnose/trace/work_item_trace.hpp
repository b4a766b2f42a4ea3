#pragma once

#include "core/results/trace.hpp"
#include "diagnose/trace/step_log.hpp"

namespace clcheck::trace {

/// Each statement and condition of the worker in order, up to `mostSteps` of them.
Trace traceWorkItem(StepLog& stepLog, std::uint32_t worker, std::size_t mostSteps);

}  // namespace clcheck::trace
