#pragma once

#include "core/protocol/checked_source.hpp"
#include "core/protocol/request.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {

struct SettledProgram {
    DeviceTraits traits;
    InstrumentResponse description;
};

/// Passes the instrumenter's questions on to the device's compiler, until it has every macro that the source needs.
SettledProgram settleMacros(const cl::Device& device, const ProgramSource& source);

}  // namespace clcheck
