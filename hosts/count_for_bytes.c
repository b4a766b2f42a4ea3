// The size of a buffer is given as a count of elements, so it has a quarter of the room that the kernel needs.
#include "setup.h"

static const char* source =
    "kernel void to_kelvin(global const float* celsius, global float* kelvin) {\n"
    "    const size_t i = get_global_id(0);\n"
    "    kelvin[i] = celsius[i] + 273.15f;\n"
    "}\n";

int main(void) {
    enum { SENSORS = 256 };
    float celsius[SENSORS] = {21.5f};
    float first = 0;
    set_up();
    cl_kernel kernel = build_kernel(source, "to_kelvin");
    cl_mem input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof celsius, celsius, NULL);
#ifdef FIXED
    cl_mem output = clCreateBuffer(context, CL_MEM_WRITE_ONLY, SENSORS * sizeof(float), NULL, NULL);
#else
    cl_mem output = clCreateBuffer(context, CL_MEM_WRITE_ONLY, SENSORS, NULL, NULL);  // finding out-of-bounds/object
#endif
    const size_t items = SENSORS;
    clSetKernelArg(kernel, 0, sizeof input, &input);
    clSetKernelArg(kernel, 1, sizeof output, &output);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL);
    printf("%.2f K\n", first);
}
