#pragma once

// For code that uses OpenCL's types and constants, and calls none of its functions.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
