#pragma once

#include <set>

#include "device/opencl.hpp"
#include "protocol/request.hpp"

namespace clcheck {

/// Answers the questions about calls; see DriverMacros. A call that the driver cannot build stays undefined.
void askAboutCalls(const cl::Device& device, const std::string& options, std::set<std::string> questions,
                   DriverMacros& macros);

}  // namespace clcheck
