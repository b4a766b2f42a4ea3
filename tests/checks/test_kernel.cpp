#include "tests/checks/test_kernel.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <numeric>

#include "core/support/error.hpp"
#include "driver/devices/device_list.hpp"
#include "driver/probes/describe.hpp"

namespace clcheck::test {
namespace {

cl::Device testDevice() {
    const char* selector = std::getenv("CLCHECK_TEST_DEVICE");
    return openDevice(selectDevices(listDevices(), selector == nullptr ? "" : selector).front());
}

KernelSignature lastKernel(const ProgramSource& source, const cl::Device& device) {
    const ProgramDescription description = describeProgram(source, device);
    if (!description.buildErrors.empty() || description.kernels.empty()) {
        throw Error("the test's source has no kernel that builds\n" + listed(description.buildErrors));
    }
    return description.kernels.back();
}

}  // namespace

TestKernel::TestKernel(ProgramSource source, CheckSet checks)
    : source_(std::move(source)),
      device_(testDevice()),
      context_(device_),
      queue_(context_, device_, CL_QUEUE_PROFILING_ENABLE),
      signature_(lastKernel(source_, device_)),
      checks_(checks),
      checked_(context_, device_, source_, signature_, checks) {}

CheckedKernel& TestKernel::shortcuts() {
    return shortcuts_ ? *shortcuts_ : shortcuts_.emplace(context_, device_, source_, signature_, checks_);
}

BufferArgument TestKernel::unwrittenBuffer(std::size_t bytes) const {
    const std::vector<cl_uchar> zeros(bytes);
    return {.buffer = buffer(zeros).buffer, .writtenMap = buffer(zeros).buffer};
}

LaunchOutcome TestKernel::runChecked(const std::vector<Argument>& arguments, const Range& range,
                                     const LaunchOptions& options) {
    LaunchOptions chosen = options;
    if (!options.passes && range.workItems() >= screenedWorkItems) {
        chosen.passes = screenedAndTuned.passes;
    }
    return checked_.enqueue(queue_, arguments, range, chosen).collect();
}

void TestKernel::runPlain(const std::vector<Argument>& arguments, const Range& range) const {
    std::vector<cl::Program> units;
    for (const SourceUnit& unit : source_) {
        const cl::Program& program = units.emplace_back(context_, unit.text);
        const std::string options = unit.options + " -w";
        source_.size() == 1 ? program.build(device_, options.c_str()) : program.compile(options.c_str());
    }
    const cl::Program program = units.size() == 1 ? units.front() : cl::linkProgram(units);
    cl::Kernel kernel(program, signature_.name.c_str());
    enqueuePlain(queue_, kernel, arguments, range).wait();
}

bool deviceHas(const std::string& feature) {
    const cl::Device device = testDevice();
    if (feature == "short-groups") {
        return device.getInfo<CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT>() != CL_FALSE;
    }
    if (feature == "opencl-c-3.1") {
        return std::ranges::any_of(device.getInfo<CL_DEVICE_OPENCL_C_ALL_VERSIONS>(), [](const cl_name_version& known) {
            return known.version >= CL_MAKE_VERSION(3, 1, 0);
        });
    }
    std::string names = " " + device.getInfo<CL_DEVICE_EXTENSIONS>() + " ";
    for (const cl_name_version& known : device.getInfo<CL_DEVICE_OPENCL_C_FEATURES>()) {
        names += std::string(known.name) + " ";
    }
    return names.find(" " + feature + " ") != std::string::npos;
}

std::vector<unsigned> testSeeds(unsigned count) {
    const char* wanted = std::getenv("CLCHECK_TEST_SEEDS");
    std::vector<unsigned> seeds(wanted == nullptr ? count : std::stoul(wanted));
    std::iota(seeds.begin(), seeds.end(), 0);
    return seeds;
}

Range flatRange(std::size_t global, std::size_t local) {
    return {.global = {global, 1, 1}, .local = {{local, 1, 1}}};
}

std::string listed(const std::vector<Finding>& findings) {
    std::string text;
    for (const Finding& finding : findings) {
        text += fmt::format("{}: {}: {} x{}: {}\n", finding.location.line,
                            finding.severity == Severity::Error ? "error" : "warning", nameOf(finding.kind),
                            finding.count, finding.message);
    }
    return text;
}

}  // namespace clcheck::test
