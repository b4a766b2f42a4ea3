#pragma once

#include "core/protocol/request.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {

/// Adds to `macros` what the device's compiler says to the questions, under a unit's options. All that are not in the
/// cache cost one build together. Programs share the cache, whatever they define or include.
void askDriver(const cl::Device& device, const std::string& buildOptions, const std::set<std::string>& questions,
               DriverMacros& macros);

}  // namespace clcheck
