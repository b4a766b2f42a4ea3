// Measures what `clcheck exec` adds to a launch of a tiny kernel, and whether memory grows with the launches.

#include "driver/devices/opencl.hpp"
#include "overhead.hpp"

namespace {

constexpr int launchesPerRound = 20'000;
constexpr int warmUpLaunches = 1'000;
constexpr std::size_t workItems = 256;

constexpr const char* overheadSource = R"(
kernel void shift(global const int* src, global int* dst) {
    dst[get_global_id(0)] = src[get_global_id(0)] + 1;
})";

overhead::Cost launchRepeatedly(const std::string& pattern) {
    const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
    const cl::CommandQueue queue(context);
    const cl::Program program(context, overheadSource);
    program.build();
    // In the faulty pattern the last work-item reads past the input, but stays within its parent.
    std::vector<int> zeros(workItems);
    cl::Buffer parent(context, CL_MEM_COPY_HOST_PTR, workItems * sizeof(int), zeros.data());
    const cl_buffer_region region{0, (workItems - (pattern == "faulty" ? 1 : 0)) * sizeof(int)};
    const cl::Buffer src = parent.createSubBuffer(CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION, &region);
    cl::Buffer dst;
    cl::Kernel kernel;
    const auto launch = [&](int times) {
        for (int count = 0; count < times; ++count) {
            if (kernel() == nullptr || pattern == "new-objects") {
                dst = cl::Buffer(context, CL_MEM_READ_WRITE, workItems * sizeof(int));
                kernel = cl::Kernel(program, "shift");
                kernel.setArg(0, src);
                kernel.setArg(1, dst);
            }
            queue.enqueueNDRangeKernel(kernel, cl::NullRange, workItems, 64);
            if (pattern != "batched" || count % 100 == 99) {
                queue.finish();
            }
        }
    };
    return overhead::measure(launch, warmUpLaunches, launchesPerRound, CLOCK_MONOTONIC);
}

}  // namespace

int main(int argc, char** argv) {
    return overhead::main({{"one-by-one", "batched", "new-objects", "faulty"}, launchRepeatedly}, argc, argv);
}
