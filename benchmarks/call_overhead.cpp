// Measures what `clcheck exec` adds to the calls that launch nothing, and whether memory grows over a million of them.
// The time is that of the calling thread's processor, which leaves out its waits for the driver.

#include <map>

#include "driver/devices/opencl.hpp"
#include "overhead.hpp"

namespace {

constexpr int callsPerRound = 1'000'000;
/// More than clcheck remembers of released objects.
constexpr int warmUpCalls = 50'000;
constexpr std::size_t bytes = 256;

struct CallPattern {
    int calls;  ///< In one step.
    std::function<void()> step;
};

overhead::Cost callRepeatedly(const std::string& name) {
    const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
    const cl::CommandQueue queue(context);
    const cl::CommandQueue other(context);
    std::vector<char> host(bytes);
    const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, bytes, host.data());
    cl::Kernel kernel(cl::Program(context, "kernel void clear(global char* out) { out[0] = 0; }", true), "clear");
    kernel.setArg(0, buffer);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
    queue.finish();

    constexpr int batch = 49;
    const auto writeBatch = [&] {
        for (int count = 0; count < batch; ++count) {
            queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, bytes, host.data());
        }
        queue.finish();
    };
    const auto handOver = [&] {
        std::vector<cl::Event> filled(1);
        queue.enqueueFillBuffer(buffer, 0, 0, bytes, nullptr, filled.data());
        queue.flush();
        other.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, host.data(), &filled);
    };
    const auto mapAndUnmap = [&] {
        queue.enqueueUnmapMemObject(buffer, queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE, 0, bytes));
    };
    const CallPattern pattern = std::map<std::string, CallPattern>{
        {"arguments", {1, [&] { kernel.setArg(0, buffer); }}},
        {"buffers", {2, [&] { const cl::Buffer brief(context, CL_MEM_READ_WRITE, bytes); }}},
        {"writes", {batch + 1, writeBatch}},
        {"two-queues", {4, handOver}},
        {"maps", {2, mapAndUnmap}}}.at(name);
    const auto call = [&](int times) {
        for (int count = 0; count < times; count += pattern.calls) {
            pattern.step();
        }
        queue.finish();
    };
    return overhead::measure(call, warmUpCalls, callsPerRound, CLOCK_THREAD_CPUTIME_ID);
}

}  // namespace

int main(int argc, char** argv) {
    return overhead::main({.patterns = {"arguments", "buffers", "writes", "two-queues", "maps"},
                           .run = callRepeatedly,
                           .rounds = 3,
                           .decimals = 1},
                          argc, argv);
}
