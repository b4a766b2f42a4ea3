// What every OpenCL program begins with: a device, a context and a queue. CLCHECK_TEST_DEVICE=gpu picks a GPU.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static inline void set_up(void) {
    enum { MOST_PLATFORMS = 16 };
    const char* wanted = getenv("CLCHECK_TEST_DEVICE");
    const cl_device_type type = wanted != NULL && strcmp(wanted, "gpu") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ALL;
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (cl_uint index = 0; index < count && index < MOST_PLATFORMS; ++index) {
        if (clGetDeviceIDs(platforms[index], type, 1, &device, NULL) == CL_SUCCESS) {
            context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
            queue = clCreateCommandQueue(context, device, 0, NULL);
            return;
        }
    }
    fputs("no OpenCL device was found\n", stderr);
    exit(2);
}

static inline cl_kernel build_kernel(const char* source, const char* name) {
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    clReleaseProgram(program);
    return kernel;
}
