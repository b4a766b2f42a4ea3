#pragma once

#include "core/protocol/kernel_outline.hpp"
#include "core/protocol/program.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {

/// Parses the program with the device's macros, in the instrumenter's process. Results are cached by content.
ProgramDescription describeProgram(const ProgramSource& source, const cl::Device& device);

/// The same without a device: OpenCL C 1.2 with images, half and double.
ProgramDescription describeProgram(const ProgramSource& source);

/// Likewise. Empty for a kernel that Clang cannot read or that cannot be followed.
KernelOutline outlineKernel(const ProgramSource& source, const KernelSignature& kernel);

}  // namespace clcheck
