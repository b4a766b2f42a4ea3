#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reference.hpp"

namespace clcheck {

struct BufferOptions {
    std::vector<std::size_t> shape{};  ///< Slowest dimension first. One dimension when empty.
    /// A value within any of these limits passes. With none, the default of its type applies.
    std::optional<double> abs{};
    std::optional<double> rel{};
    std::optional<std::uint64_t> ulp{};
};

namespace detail {

struct TestData {
    std::string role;  ///< Empty for what is passed by value.
    TypeTag type;
    std::vector<std::byte> bytes;
    void* destination;
    BufferOptions options;
};

struct TestLaunch {
    Site site;
    std::string source;
    std::string kernel;
    std::vector<std::size_t> global{};
    std::vector<std::size_t> local{};
    std::vector<std::size_t> offset{};
    std::string buildOptions{};
    std::vector<std::string> runOptions{};
    std::string caseFolder{};
    std::map<std::string, TestData> data{};
    std::map<std::string, std::size_t> localBytes{};
};

}  // namespace detail

/// One launch of a kernel on a program's own data. It needs no test framework; gtest.hpp connects it to GoogleTest.
/// The kernel runs in another process, so its crash or hang is a failure like any other.
class KernelTest {
public:
    using Sizes = std::vector<std::size_t>;
    using Reference = std::function<void(Args&)>;

    struct Diagnostic {
        std::string kind;  ///< Such as "out-of-bounds". Empty when clcheck could not run the test.
        std::string file;  ///< The kernel's source where the finding has a place there, else the test's.
        unsigned line = 0;
        std::string text;  ///< As `clcheck run` prints it.
    };

    struct Outcome {
        std::vector<Diagnostic> failures;
        std::vector<Diagnostic> warnings;
        std::string skipReason;  ///< Not empty when the device lacks something that the kernel needs.
    };

    /// A relative `source` is beside the C++ file that makes the test. `kernel` is needed when it holds several.
    explicit KernelTest(std::string source, std::string kernel = {}, detail::Site site = detail::Site::here())
        : launch_{site, std::move(source), std::move(kernel)} {}

    KernelTest& global(Sizes sizes) { return set(launch_.global, std::move(sizes)); }
    KernelTest& local(Sizes sizes) { return set(launch_.local, std::move(sizes)); }
    KernelTest& offset(Sizes sizes) { return set(launch_.offset, std::move(sizes)); }
    /// As for clBuildProgram.
    KernelTest& buildOptions(std::string options) { return set(launch_.buildOptions, std::move(options)); }
    /// As for `clcheck run`, such as {"--device", "gpu", "--strict"}.
    KernelTest& runOptions(std::vector<std::string> options) { return set(launch_.runOptions, std::move(options)); }
    /// Keeps the test in this folder as a case file with its data, for `clcheck run` to repeat.
    KernelTest& saveCase(std::string folder) { return set(launch_.caseFolder, std::move(folder)); }

    /// The values are copied.
    template <typename T>
    KernelTest& input(const std::string& name, const std::vector<T>& values, BufferOptions options = {}) {
        return add(name, "in", values.data(), values.size(), nullptr, std::move(options));
    }

    /// `values` gives the size and receives the kernel's output, so it must stay in place until the test has run.
    template <typename T>
    KernelTest& output(const std::string& name, std::vector<T>& values, BufferOptions options = {}) {
        return add(name, "out", values.data(), values.size(), values.data(), std::move(options));
    }

    /// Both of the above.
    template <typename T>
    KernelTest& inout(const std::string& name, std::vector<T>& values, BufferOptions options = {}) {
        return add(name, "inout", values.data(), values.size(), values.data(), std::move(options));
    }

    /// An uninitialised buffer that is not compared.
    template <typename T>
    KernelTest& scratch(const std::string& name, std::size_t count) {
        return add(name, "scratch", std::vector<T>(count).data(), count, nullptr, {});
    }

    /// A number, a Vector or a struct. `T` is the type that the host passes, and is checked against the kernel's.
    template <typename T>
    KernelTest& scalar(const std::string& name, const T& value) {
        return add(name, "", &value, 1, nullptr, {});
    }

    KernelTest& localMemory(const std::string& name, std::size_t bytes) { return set(launch_.localBytes[name], bytes); }

    /// Runs the reference in this process, then the kernel. Without a reference only the checks run.
    [[nodiscard]] Outcome run(const Reference& reference = {}) const;

private:
    template <typename T>
    KernelTest& set(T& setting, T value) {
        setting = std::move(value);
        return *this;
    }

    template <typename T>
    KernelTest& add(const std::string& name, const char* role, const T* values, std::size_t count, void* destination,
                    BufferOptions options) {
        const auto* bytes = reinterpret_cast<const std::byte*>(values);
        return set(launch_.data[name],
                   detail::TestData{
                       role, detail::typeTag<T>, {bytes, bytes + count * sizeof(T)}, destination, std::move(options)});
    }

    detail::TestLaunch launch_;
};

}  // namespace clcheck
