#include "rig.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <numeric>
#include <sstream>

#include "tests/layer/host/test_device.hpp"

namespace host {

std::string contentsOf(const std::string& file) {
    std::ostringstream contents;
    contents << std::ifstream(file, std::ios::binary).rdbuf();
    return contents.str();
}

std::vector<int> counting(std::size_t count) {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

Rig::Rig()
    : device(clcheck::testDevice()),
      context(device),
      queue(context, device),
      program(context, contentsOf(HOST_KERNELS)) {
    program.build();
}

cl::Buffer Rig::uninitialised(std::size_t count) const {
    return {context, CL_MEM_READ_WRITE, count * sizeof(int)};
}

cl::Buffer Rig::filled(std::vector<int> values) const {
    return {context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int), values.data()};
}

cl::Kernel Rig::addOneKernel(const cl::Buffer& src, const cl::Buffer& dst) const {
    cl::Kernel kernel(program, "add_one");
    kernel.setArg(0, src);
    kernel.setArg(1, dst);
    return kernel;
}

cl::Event Rig::addOne(const cl::Buffer& src, const cl::Buffer& dst, std::size_t count,
                      const std::vector<cl::Event>& waitFor) const {
    cl::Event done;
    // One group size, so that the driver compiles few kernels.
    queue.enqueueNDRangeKernel(addOneKernel(src, dst), cl::NullRange, count, 16, &waitFor, &done);
    return done;
}

void Rig::overrun() const {
    const cl::Buffer pool = filled(counting(2 * elements));
    // PoCL 7 can crash when a sub-buffer goes while its parent is being read.
    const cl::Buffer shortened = part(pool, 32, elements - 1);
    addOne(filled(), shortened);
    print(pool);
}

void Rig::print(const cl::Buffer& buffer) const {
    std::vector<int> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(int));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(int), values.data());
    std::string line;
    for (const int value : values) {
        line += std::to_string(value) + " ";
    }
    std::cout << line + "\n" << std::flush;
}

cl::Buffer part(cl::Buffer whole, std::size_t first, std::size_t count) {
    const cl_buffer_region region{first * sizeof(int), count * sizeof(int)};
    return whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

}  // namespace host

int main(int argc, char** argv) {
    host::Scenarios scenarios = host::apiScenarios();
    scenarios.merge(host::addressedScenarios());
    scenarios.merge(host::callbackScenarios());
    scenarios.merge(host::memoryScenarios());
    scenarios.merge(host::processScenarios());
    scenarios.merge(host::programScenarios());
    scenarios.merge(host::resultScenarios());
    scenarios.merge(host::shortcutScenarios());
    try {
        scenarios.at(argc < 2 ? "" : argv[1])({argv + 2, argv + argc});
    } catch (const cl::Error& error) {
        std::cerr << error.what() << " failed with " << error.err() << '\n';
        return 70;
    }
}
