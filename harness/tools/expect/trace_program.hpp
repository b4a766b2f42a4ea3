#pragma once

#include "engine/trace/trace_request.hpp"
#include "intercept/session/expectation_files.hpp"

namespace clcheck {

/// What the layer must keep for the request, as Session::tracedName has it. Throws Error.
std::string tracedNameOf(const TraceRequest& request);

/// Gives a run with the trace that was asked for, whose places are still those of the layer. Throws Error.
RunResult traceRecordedData(std::optional<TraceAnswer>& answer, TraceRequest request);

}  // namespace clcheck
