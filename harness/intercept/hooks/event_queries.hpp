#pragma once

#include "intercept/hooks/call.hpp"

namespace clcheck::layer {

// A query is no wait, but a program that asks until a command is over has waited for it.

/// `status` is the driver's answer, which this may change.
void followStatusQuery(Call& call, cl_event event, cl_int& status);
/// For one that has succeeded.
void followProfilingQuery(cl_event event);

}  // namespace clcheck::layer
