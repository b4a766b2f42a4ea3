#include "tests/checks/standard_launch.hpp"

#include <algorithm>

namespace clcheck::test {
namespace {

constexpr std::size_t elements = 16;
constexpr std::size_t groupSize = 8;

std::vector<std::byte> bytesOf(std::int64_t value, const ValueType& type) {
    const ElementType element = type.element.value_or(ElementType{Scalar::Int, static_cast<unsigned>(type.size / 4)});
    std::vector<std::byte> lane = scalar(value).bytes;
    if (isFloating(element.scalar) && element.scalar != Scalar::Half) {
        lane = element.scalar == Scalar::Float ? scalar(static_cast<float>(value)).bytes
                                               : scalar(static_cast<double>(value)).bytes;
    }
    std::vector<std::byte> bytes(type.size);
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        bytes[index] = lane[index % sizeOf(element.scalar)];
    }
    return bytes;
}

BufferArgument bufferFor(const TestKernel& kernel, const Parameter& parameter) {
    if (parameter.name.starts_with("out")) {
        return kernel.unwrittenBuffer(elements * parameter.type.size);
    }
    if (parameter.name.starts_with("packed_")) {
        BufferArgument argument = kernel.buffer(std::vector<cl_uchar>(elements, 200));
        argument.hostType = ElementType{Scalar::UChar};
        return argument;
    }
    const std::int64_t count = parameter.name.starts_with("short_") ? 13 : std::int64_t{elements};
    const bool isFlipped = parameter.name.starts_with("flipped");
    std::vector<std::byte> bytes;
    for (std::int64_t index = 0; index < count; ++index) {
        std::ranges::copy(bytesOf(isFlipped ? index - 56 : index, parameter.type), std::back_inserter(bytes));
    }
    BufferArgument argument = kernel.buffer(bytes);
    if (isFlipped) {
        const std::string name = parameter.type.element->name();
        argument.hostType = parseElementType(name.starts_with('u') ? name.substr(1) : "u" + name);
    }
    return argument;
}

Argument argumentFor(const TestKernel& kernel, const Parameter& parameter) {
    std::vector<cl_float> pixels(64, 1.0F);
    switch (parameter.kind) {
        case ParameterKind::Buffer:
            return bufferFor(kernel, parameter);
        case ParameterKind::Local:
            return LocalArgument{groupSize * parameter.type.size};
        case ParameterKind::Image:
            return ImageArgument{
                cl::Image2D(kernel.context(), CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_FLOAT}, 4, 4, 0, pixels.data()),
                parameter.name.starts_with("out") ? kernel.unwrittenBuffer(elements).writtenMap : cl::Buffer()};
        case ParameterKind::Sampler:
            return SamplerArgument{cl::Sampler(kernel.context(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST)};
        default:
            return ValueArgument{bytesOf(parameter.name == "zero" ? 0 : elements, parameter.type)};
    }
}

}  // namespace

std::vector<Argument> standardArguments(const TestKernel& kernel) {
    std::vector<Argument> arguments;
    for (const Parameter& parameter : kernel.signature().parameters) {
        arguments.push_back(argumentFor(kernel, parameter));
    }
    return arguments;
}

Range standardRange() {
    return flatRange(elements, groupSize);
}

std::filesystem::path kernelFolder(const std::string& name) {
    // The variable lets the tests run on a machine that has only a copy of the tree.
    const char* root = std::getenv("CLCHECK_TEST_SOURCE_DIR");
    return std::filesystem::path(root != nullptr ? root : CLCHECK_SOURCE_DIR) / "tests" / "checks" / name;
}

std::vector<std::string> kernelNamesIn(const std::string& folder) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(kernelFolder(folder))) {
        if (entry.path().extension() == ".cl") {
            names.push_back(entry.path().stem().string());
        }
    }
    std::ranges::sort(names);
    return names;
}

}  // namespace clcheck::test
