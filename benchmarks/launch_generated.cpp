// launch_generated FILE LAUNCHES: a host program for the kernels of large_kernel.py.
// Prints the seconds of its fastest launch.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <numeric>

#include "core/support/files.hpp"
#include "driver/devices/opencl.hpp"

int main(int count, char** words) try {
    constexpr std::size_t workItems = 4096;
    const std::vector<std::string> arguments(words + 1, words + count);
    const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
    const cl::CommandQueue queue(context);
    cl::Kernel kernel(cl::Program(context, clcheck::readFile(arguments.at(0)), true), "generated");
    std::vector<cl_uint> values(16 * workItems);
    std::iota(values.begin(), values.end(), 0);
    const cl::Buffer in(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(cl_uint), values.data());
    const cl::Buffer out(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(cl_uint), values.data());
    kernel.setArg(0, in);
    kernel.setArg(1, out);
    kernel.setArg(2, 3);
    std::chrono::duration<double> fastest = std::chrono::hours(24);
    for (int left = std::stoi(arguments.at(1)); left > 0; --left) {
        const auto start = std::chrono::steady_clock::now();
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, workItems, 64);
        queue.finish();
        fastest = std::min<std::chrono::duration<double>>(fastest, std::chrono::steady_clock::now() - start);
    }
    fmt::print("{}\n", fastest.count());
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "launch_generated: {}\n", error.what());
    return 2;
}
