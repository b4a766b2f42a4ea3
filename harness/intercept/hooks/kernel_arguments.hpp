#pragma once

#include "intercept/hooks/call.hpp"

namespace clcheck::layer {

void setArgument(Call& call, cl_kernel kernel, cl_uint index, std::size_t size, const void* value);
/// `setter` is the function that is being called.
void setSharedArgument(Call& call, host::PointerSetter setter, cl_kernel kernel, cl_uint index, const void* pointer);

/// For a launch. OpenCL does not retain a kernel's arguments.
void checkArgumentLifetimes(Call& call, cl_kernel handle);

}  // namespace clcheck::layer
