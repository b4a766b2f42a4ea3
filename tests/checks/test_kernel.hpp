#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "engine/checked/checked_kernel.hpp"

namespace clcheck::test {

/// The only kernel of a source text, or its last, on the test device.
class TestKernel {
public:
    explicit TestKernel(ProgramSource source, CheckSet checks = {});
    explicit TestKernel(const std::string& text, CheckSet checks = {})
        : TestKernel(ProgramSource{{.path = "test.cl", .text = text}}, checks) {}

    [[nodiscard]] const KernelSignature& signature() const { return signature_; }
    [[nodiscard]] const cl::Context& context() const { return context_; }
    [[nodiscard]] const cl::Device& device() const { return device_; }
    [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }
    /// A second checked form, which knows nothing of the launches of `runChecked`.
    CheckedKernel& shortcuts();

    template <typename T>
    [[nodiscard]] BufferArgument buffer(std::vector<T> values) const {
        return {.buffer = cl::Buffer(context_, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data())};
    }
    [[nodiscard]] BufferArgument unwrittenBuffer(std::size_t bytes) const;

    template <typename T>
    [[nodiscard]] std::vector<T> contents(const cl::Buffer& buffer) const {
        std::vector<T> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(T));
        queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data());
        return values;
    }

    /// Unless `options` name a form, a launch of so many work-items is screened, however little they do.
    static constexpr std::size_t screenedWorkItems = 4096;
    LaunchOutcome runChecked(const std::vector<Argument>& arguments, const Range& range,
                             const LaunchOptions& options = {});
    void runPlain(const std::vector<Argument>& arguments, const Range& range) const;

private:
    ProgramSource source_;
    cl::Device device_;
    cl::Context context_;
    cl::CommandQueue queue_;
    KernelSignature signature_;
    CheckSet checks_;
    CheckedKernel checked_;
    std::optional<CheckedKernel> shortcuts_;
};

template <typename T>
ValueArgument scalar(T value) {
    ValueArgument argument{std::vector<std::byte>(sizeof value)};
    std::memcpy(argument.bytes.data(), &value, sizeof value);
    return argument;
}

inline const LaunchOptions screenedAndTuned{.passes = {{Form::TunedScreen, Form::TunedDetail}}};
inline const LaunchOptions screenedAndQuick{.passes = {{Form::QuickScreen, Form::QuickDetail}}};
inline const LaunchOptions detailedAndQuick{.passes = {{std::nullopt, Form::QuickDetail}}};

/// Whether the test device has an extension, a feature of OpenCL C 3.0, `short-groups` or `opencl-c-3.1`.
bool deviceHas(const std::string& feature);
/// The first `count`, or as many as CLCHECK_TEST_SEEDS says.
std::vector<unsigned> testSeeds(unsigned count);
Range flatRange(std::size_t global, std::size_t local);
/// One line per finding, for failure messages and comparisons.
std::string listed(const std::vector<Finding>& findings);

}  // namespace clcheck::test
