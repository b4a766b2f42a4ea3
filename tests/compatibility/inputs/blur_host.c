// Launches blur.cl of the current folder on a picture whose last row was never written.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

enum { Width = 16, Height = 12, Pixels = Width * Height };

int main(void) {
    static char text[4096];
    FILE* file = fopen("blur.cl", "r");
    if (file == NULL || fread(text, 1, sizeof text - 1, file) == 0) {
        perror("blur.cl");
        return 3;
    }
    fclose(file);

    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    const char* source = text;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "blur", NULL);

    cl_uchar picture[Pixels];
    for (int i = 0; i < Pixels; ++i) {
        picture[i] = (cl_uchar)i;
    }
    cl_int brightest = 0;
    const cl_mem buffers[] = {clCreateBuffer(context, CL_MEM_READ_ONLY, Pixels, NULL, NULL),
                              clCreateBuffer(context, CL_MEM_WRITE_ONLY, Pixels, NULL, NULL),
                              clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof brightest, &brightest, NULL),
                              clCreateBuffer(context, CL_MEM_WRITE_ONLY, Pixels, NULL, NULL)};
    clEnqueueWriteBuffer(queue, buffers[0], CL_TRUE, 0, Pixels - Width, picture, 0, NULL, NULL);
    for (cl_uint index = 0; index < 4; ++index) {
        clSetKernelArg(kernel, index, sizeof(cl_mem), &buffers[index]);
    }
    const cl_int rowLength = Width;
    clSetKernelArg(kernel, 4, sizeof rowLength, &rowLength);
    const size_t global[] = {Width, Height};
    const size_t local[] = {4, 4};
    const cl_int status = clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL);
    return status == CL_SUCCESS && clFinish(queue) == CL_SUCCESS ? 0 : 3;
}
