#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
// With 120 the 2023.02 bindings leave out a function that they call.
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
