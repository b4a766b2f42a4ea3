#pragma once

#include "engine/trace/trace_request.hpp"
#include "tools/cli/command.hpp"

namespace clcheck {

/// --element, --work-item, --launch and --steps.
void addTraceOptions(Command& command, TraceRequest& request);

/// Throws Error when they do not go together.
void checkTraceOptions(const TraceRequest& request);

}  // namespace clcheck
