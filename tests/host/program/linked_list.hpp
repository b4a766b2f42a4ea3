#pragma once

#include <fstream>

#include "stage.hpp"

// What the scenarios of shared memory have in common. Their kernels are in linked_list.cl.

namespace stage {

struct Node {
    Node* next = nullptr;
    int* values = nullptr;
    int count = 0;
};

inline void buildListKernels(const std::string& folder) {
    std::ifstream file(folder + "/linked_list.cl");
    const std::string source(std::istreambuf_iterator<char>(file), {});
    const char* text = source.c_str();
    program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    require(clBuildProgram(program, 1, &device, "", nullptr, nullptr) == CL_SUCCESS);
}

inline cl_kernel withNumber(cl_kernel kernel, int number) {
    clSetKernelArg(kernel, 1, sizeof number, &number);
    return kernel;
}

}  // namespace stage

// In groups of one, so that every race is between groups.
#define LAUNCH_SINGLY(kernel, items)                                                              \
    clEnqueueNDRangeKernel(stage::queue, kernel, 1, nullptr, std::array<size_t, 1>{items}.data(), \
                           std::array<size_t, 1>{1}.data(), 0, nullptr, nullptr)
