// Transfers have a queue of their own, and the read does not wait for the kernel in the other one.
#include "setup.h"

static const char* source =
    "kernel void square(global int* sides) {\n"
    "    const size_t i = get_global_id(0);\n"
    "    sides[i] *= sides[i];\n"
    "}\n";

int main(void) {
    enum { PLOTS = 128 };
    int sides[PLOTS] = {12};
    set_up();
    cl_command_queue transfers = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = build_kernel(source, "square");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof sides, sides, NULL);
    const size_t items = PLOTS;
    cl_event squared;
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &squared);
    clFlush(queue);
#ifdef FIXED
    clEnqueueReadBuffer(transfers, buffer, CL_TRUE, 0, sizeof sides, sides, 1, &squared, NULL);
#else
    clEnqueueReadBuffer(transfers, buffer, CL_TRUE, 0, sizeof sides, sides, 0, NULL, NULL);  // finding ordering/commands
#endif
    clFinish(queue);
    printf("%d square metres\n", sides[0]);
}
