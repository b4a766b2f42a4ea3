// Scales a table on the device and checks the result. Each macro that is defined adds one mistake.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <clcheck/expect.h>
#include <stdio.h>

static const char* source =
    "kernel void scale(global const int* in, global int* out, int width, int height) {\n"
    "    int x = get_global_id(0), y = get_global_id(1);\n"
    "    if (x < width && y < height)\n"
#ifdef WRONG_SIGN
    "        out[y * width + x] = in[y * width + x] - y;\n"  // sign
#else
    "        out[y * width + x] = y + in[y * width + x];\n"
#endif
    "}\n";

enum { Width = 12, Height = 4, Count = Width * Height };

int main(void) {
    int in[Count];
    int out[Count] = {0};
    int expected[Count];
    for (int i = 0; i < Count; ++i) {
        in[i] = i * i % 17 + 1;
        expected[i] = in[i] + i / Width;
    }
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
#ifdef NO_LAUNCH
    return 1;
#endif
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "scale", NULL);
    cl_mem input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof in, in, NULL);
    cl_mem output = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof out, out, NULL);
    cl_mem reference = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof expected, expected, NULL);
    const int width = Width;
    const int height = Height;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &input);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &output);
    clSetKernelArg(kernel, 2, sizeof width, &width);
    clSetKernelArg(kernel, 3, sizeof height, &height);
#ifdef SWAPPED_AXES
    const size_t items[] = {Height, Width};  // axes
#else
    const size_t items[] = {Width, Height};  // other branch
#endif
    clEnqueueNDRangeKernel(queue, kernel, 2, NULL, items, NULL, 0, NULL, NULL);      // launch
    clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL);  // read
    clEnqueueReadBuffer(queue, reference, CL_TRUE, 0, sizeof expected, expected, 0, NULL, NULL);
    clcheck_expect(out, expected, sizeof out);
    int wrong = 0;
    for (int i = 0; i < Count; ++i) {
        wrong += out[i] != expected[i];
    }
    puts(wrong == 0 ? "RESULT right" : "RESULT wrong");
    return 0;
}
