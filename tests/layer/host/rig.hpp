#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/devices/opencl.hpp"

// An ordinary OpenCL program, which knows nothing of clcheck. Each scenario prints all that it can observe.

namespace host {

inline constexpr std::size_t elements = 64;
inline constexpr std::size_t bytes = elements * sizeof(int);

using Words = std::vector<std::string>;
using Scenarios = std::map<std::string, void (*)(const Words&)>;

Scenarios addressedScenarios();
Scenarios apiScenarios();
Scenarios callbackScenarios();
Scenarios memoryScenarios();
Scenarios processScenarios();
Scenarios programScenarios();
Scenarios resultScenarios();
Scenarios shortcutScenarios();

std::string contentsOf(const std::string& file);
std::vector<int> counting(std::size_t count = elements);

/// A context with a queue and the program of kernels.cl.
struct Rig {
    Rig();

    [[nodiscard]] cl::Buffer uninitialised(std::size_t count = elements) const;
    [[nodiscard]] cl::Buffer filled(std::vector<int> values = counting()) const;
    [[nodiscard]] cl::Kernel addOneKernel(const cl::Buffer& src, const cl::Buffer& dst) const;
    cl::Event addOne(const cl::Buffer& src, const cl::Buffer& dst, std::size_t count = elements,
                     const std::vector<cl::Event>& waitFor = {}) const;
    /// Writes one element too far. Only in a plain run does that element change, and it belongs to this program.
    void overrun() const;
    void print(const cl::Buffer& buffer) const;

    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    cl::Program program;
};

cl::Buffer part(cl::Buffer whole, std::size_t first, std::size_t count);

}  // namespace host
