// A helper takes setting an argument for handing it over, and releases the buffer before the launch.
#include "setup.h"

static const char* source =
    "kernel void weigh(global int* parcels, constant int* tare) {\n"
    "    parcels[get_global_id(0)] -= *tare;\n"
    "}\n";

static cl_mem set_tare(cl_kernel kernel, int grams) {
    cl_mem tare = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof grams, &grams, NULL);
    clSetKernelArg(kernel, 1, sizeof tare, &tare);
#ifndef FIXED
    clReleaseMemObject(tare);  // finding api-misuse/released-argument
    tare = NULL;
#endif
    return tare;
}

int main(void) {
    enum { PARCELS = 32 };
    int grams[PARCELS] = {1200};
    set_up();
    cl_kernel kernel = build_kernel(source, "weigh");
    cl_mem parcels = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof grams, grams, NULL);
    const size_t items = PARCELS;
    clSetKernelArg(kernel, 0, sizeof parcels, &parcels);
    cl_mem tare = set_tare(kernel, 150);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    if (tare != NULL) {
        clReleaseMemObject(tare);
    }
    clEnqueueReadBuffer(queue, parcels, CL_TRUE, 0, sizeof grams, grams, 0, NULL, NULL);
    printf("%d g\n", grams[0]);
}
