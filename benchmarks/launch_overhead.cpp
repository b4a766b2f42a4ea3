// Measures what `clcheck exec` adds to a launch of a tiny kernel, and whether memory grows with the launches.
// It runs itself, plain and checked in turns, and reports the median of the rounds.

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <sstream>

#include "device/opencl.hpp"
#include "support/error.hpp"
#include "support/install_paths.hpp"
#include "support/process.hpp"

namespace {

constexpr int launchesPerRound = 20'000;
constexpr int warmUpLaunches = 1'000;
constexpr int roundCount = 5;
constexpr std::size_t workItems = 256;

constexpr const char* overheadSource = R"(
kernel void shift(global const int* src, global int* dst) {
    dst[get_global_id(0)] = src[get_global_id(0)] + 1;
})";

struct LaunchCost {
    double microseconds = 0;
    long grownKibibytes = 0;
};

long residentKibibytes() {
    long pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE) / 1024;
}

LaunchCost launchRepeatedly(const std::string& pattern) {
    const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
    const cl::CommandQueue queue(context);
    const cl::Program program(context, overheadSource, true);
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
    launch(warmUpLaunches);
    const long before = residentKibibytes();
    const auto start = std::chrono::steady_clock::now();
    launch(launchesPerRound);
    const std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start;
    return {elapsed.count() / launchesPerRound, residentKibibytes() - before};
}

LaunchCost costInChild(const std::string& pattern, bool checked) {
    std::vector<std::string> command{std::filesystem::canonical("/proc/self/exe"), pattern};
    if (checked) {
        command.insert(command.begin(), {clcheck::installPrefix() / "bin" / "clcheck", "exec", "--"});
    }
    const auto result = clcheck::runProcess(command);
    LaunchCost cost;
    const bool ranAsMeant = result.status == (checked && pattern == "faulty" ? 1 : 0) &&
                            (!checked || result.errors.ends_with(" 0 launches not checked\n"));
    if (!(std::istringstream(result.output) >> cost.microseconds >> cost.grownKibibytes) || !ranAsMeant) {
        throw clcheck::Error(fmt::format("the pattern '{}' failed:\n{}", pattern, result.errors));
    }
    return cost;
}

LaunchCost medianCost(std::vector<LaunchCost> rounds) {
    std::ranges::sort(rounds, {}, &LaunchCost::microseconds);
    return {rounds[rounds.size() / 2].microseconds,
            std::ranges::max(rounds, {}, &LaunchCost::grownKibibytes).grownKibibytes};
}

void printOverheads() {
    fmt::print("| Pattern | Plain | Checked | Added | Ratio | Memory growth, plain | Memory growth, checked |\n");
    fmt::print("| --- | --- | --- | --- | --- | --- | --- |\n");
    for (const std::string pattern : {"one-by-one", "batched", "new-objects", "faulty"}) {
        std::vector<LaunchCost> plainRounds;
        std::vector<LaunchCost> checkedRounds;
        for (int round = 0; round < roundCount; ++round) {
            plainRounds.push_back(costInChild(pattern, false));
            checkedRounds.push_back(costInChild(pattern, true));
        }
        const LaunchCost plain = medianCost(plainRounds);
        const LaunchCost checked = medianCost(checkedRounds);
        fmt::print("| {} | {:.0f} µs | {:.0f} µs | {:.0f} µs | {:.1f}× | {} KiB | {} KiB |\n", pattern,
                   plain.microseconds, checked.microseconds, checked.microseconds - plain.microseconds,
                   checked.microseconds / plain.microseconds, plain.grownKibibytes, checked.grownKibibytes);
    }
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc == 2) {
        const LaunchCost cost = launchRepeatedly(argv[1]);
        fmt::print("{} {}\n", cost.microseconds, cost.grownKibibytes);
    } else {
        printOverheads();
    }
} catch (const std::exception& failure) {
    fmt::print(stderr, "error: {}\n", failure.what());
    return 2;
}
