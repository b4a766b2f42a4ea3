// Runs each file under kernels/ against the expectations in its comments; see README.md.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "support/files.hpp"
#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {
namespace {

constexpr std::size_t elements = 16;
constexpr std::size_t groupSize = 8;

struct Expected {
    unsigned line = 0;
    Severity severity = Severity::Error;
    std::string kind;
    std::string message;

    [[nodiscard]] bool matches(const Finding& finding) const {
        return finding.location.line == line && finding.severity == severity &&
               parseSelector(kind).value().matches(finding) && finding.message.find(message) != std::string::npos;
    }
};

std::vector<Expected> expectationsIn(const std::string& text) {
    std::vector<Expected> expectations;
    std::istringstream lines(text);
    std::string line;
    for (unsigned number = 1; std::getline(lines, line); ++number) {
        std::istringstream words(line.substr(std::min(line.find("//"), line.size())));
        for (std::string word; words >> word;) {
            if (word == "error:" || word == "warning:") {
                Expected& expected =
                    expectations.emplace_back(Expected{number, word == "error:" ? Severity::Error : Severity::Warning});
                words >> expected.kind >> std::ws;
                if (words.peek() == '"') {
                    words >> std::quoted(expected.message);
                }
            }
        }
    }
    return expectations;
}

std::string optionsIn(const std::string& text) {
    const std::string marker = "// options: ";
    const std::size_t at = text.find(marker);
    return at == std::string::npos ? "" : text.substr(at + marker.size(), text.find('\n', at) - at - marker.size());
}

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
    const bool isFlipped = parameter.name.starts_with("flipped");
    std::vector<std::byte> bytes;
    for (std::int64_t index = 0; index < std::int64_t{elements}; ++index) {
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
                cl::Image2D(kernel.context(), CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_FLOAT}, 4, 4, 0, pixels.data())};
        case ParameterKind::Sampler:
            return SamplerArgument{cl::Sampler(kernel.context(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST)};
        default:
            return ValueArgument{bytesOf(parameter.name == "zero" ? 0 : elements, parameter.type)};
    }
}

std::vector<Argument> argumentsFor(const TestKernel& kernel) {
    std::vector<Argument> arguments;
    for (const Parameter& parameter : kernel.signature().parameters) {
        arguments.push_back(argumentFor(kernel, parameter));
    }
    return arguments;
}

void expectSameAsPlain(TestKernel& kernel, const std::vector<Argument>& checked) {
    const std::vector<Argument> plain = argumentsFor(kernel);
    kernel.runPlain(plain, flatRange(elements, groupSize));
    for (std::size_t index = 0; index < plain.size(); ++index) {
        if (const auto* buffer = std::get_if<BufferArgument>(&plain[index])) {
            EXPECT_EQ(kernel.contents<cl_int>(std::get<BufferArgument>(checked[index]).buffer),
                      kernel.contents<cl_int>(buffer->buffer))
                << kernel.signature().parameters[index].name;
        }
    }
}

std::filesystem::path kernelFolder() {
    // The variable lets the tests run on a machine that has only a copy of the tree.
    const char* root = std::getenv("CLCHECK_TEST_SOURCE_DIR");
    return std::filesystem::path(root != nullptr ? root : CLCHECK_SOURCE_DIR) / "tests" / "checks" / "kernels";
}

std::vector<std::string> kernelNames() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(kernelFolder())) {
        if (entry.path().extension() == ".cl") {
            names.push_back(entry.path().stem().string());
        }
    }
    std::ranges::sort(names);
    return names;
}

void expectFindings(const std::vector<Finding>& findings, const std::vector<Expected>& expectations,
                    const std::filesystem::path& path) {
    for (const Expected& expected : expectations) {
        if (std::ranges::none_of(findings, [&](const Finding& finding) { return expected.matches(finding); })) {
            ADD_FAILURE_AT(path.c_str(), static_cast<int>(expected.line))
                << "missing " << expected.kind << " " << expected.message;
        }
    }
    for (const Finding& finding : findings) {
        if (std::ranges::none_of(expectations, [&](const Expected& expected) { return expected.matches(finding); })) {
            ADD_FAILURE_AT(path.c_str(), static_cast<int>(finding.location.line)) << "unexpected " << listed({finding});
        }
    }
}

class Verify : public testing::TestWithParam<std::string> {};

TEST_P(Verify, FindsWhatTheCommentsSay) {
    const auto path = kernelFolder() / (GetParam() + ".cl");
    const std::string text = readFile(path);
    const std::vector<Expected> expectations = expectationsIn(text);
    ASSERT_EQ(expectations.empty(), text.find("// no findings") != std::string::npos);
    for (const LaunchOptions& options : {screenedAndTuned, detailedAndQuick}) {
        SCOPED_TRACE(options.form->tier == Tier::Quick ? "in the quick form" : "in the tuned form");
        TestKernel kernel(ProgramSource{{.path = path.string(), .text = text, .options = optionsIn(text)}});
        const std::vector<Argument> arguments = argumentsFor(kernel);
        expectFindings(kernel.runChecked(arguments, flatRange(elements, groupSize), options).findings, expectations,
                       path);
        if (expectations.empty()) {
            expectSameAsPlain(kernel, arguments);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Verify, testing::ValuesIn(kernelNames()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace clcheck::test
