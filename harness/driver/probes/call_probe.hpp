#pragma once

#include <set>

#include "core/protocol/request.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {

/// Answers the questions about calls; see DriverMacros. A call that the driver cannot build stays undefined.
void askAboutCalls(const cl::Device& device, const std::string& options, std::set<std::string> questions,
                   DriverMacros& macros);

}  // namespace clcheck
