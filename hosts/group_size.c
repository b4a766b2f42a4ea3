// The group size does not divide the launch. The driver refuses it, and the program prints its input as the result.
#include "setup.h"

static const char* source =
    "kernel void halve(global int* stock, int count) {\n"
    "    const int i = get_global_id(0);\n"
    "    if (i < count) stock[i] /= 2;\n"
    "}\n";

int main(void) {
    enum { SHELVES = 1000, GROUP = 64 };
    int stock[SHELVES] = {48};
    const int count = SHELVES;
    set_up();
    cl_kernel kernel = build_kernel(source, "halve");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof stock, stock, NULL);
    const size_t group = GROUP;
#ifdef FIXED
    const size_t items = (SHELVES + GROUP - 1) / GROUP * GROUP;
#else
    const size_t items = SHELVES;
#endif
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof count, &count);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);  // finding api-misuse/failed-call
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof stock, stock, 0, NULL, NULL);
    printf("%d left\n", stock[0]);
}
