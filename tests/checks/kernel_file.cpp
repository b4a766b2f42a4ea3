#include "tests/checks/kernel_file.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "core/support/files.hpp"
#include "tests/checks/standard_launch.hpp"

namespace clcheck::test {
namespace {

std::vector<ExpectedFinding> expectationsIn(const std::string& text) {
    std::vector<ExpectedFinding> expectations;
    std::istringstream lines(text);
    std::string line;
    for (unsigned number = 1; std::getline(lines, line); ++number) {
        std::istringstream words(line.substr(std::min(line.find("//"), line.size())));
        for (std::string word; words >> word;) {
            if (word == "error:" || word == "warning:") {
                ExpectedFinding& expected = expectations.emplace_back(
                    ExpectedFinding{number, word == "error:" ? Severity::Error : Severity::Warning});
                words >> expected.kind >> std::ws;
                if (words.peek() == '"') {
                    words >> std::quoted(expected.message);
                }
            }
        }
    }
    return expectations;
}

}  // namespace

bool ExpectedFinding::matches(const Finding& finding) const {
    return finding.location.line == line && finding.severity == severity &&
           parseSelector(kind).value().matches(finding) && finding.message.find(message) != std::string::npos;
}

KernelFile::KernelFile(const std::string& name)
    : path(kernelFolder("kernels") / (name + ".cl")), text(readFile(path)), expectations(expectationsIn(text)) {}

std::string KernelFile::setting(const std::string& name) const {
    const std::string marker = "// " + name + ": ";
    const std::size_t at = text.find(marker);
    return at == std::string::npos ? "" : text.substr(at + marker.size(), text.find('\n', at) - at - marker.size());
}

std::optional<std::string> KernelFile::missingFeature() const {
    std::istringstream needs(setting("needs"));
    for (std::string feature; needs >> feature;) {
        if (!deviceHas(feature)) {
            return feature;
        }
    }
    return std::nullopt;
}

ProgramSource KernelFile::source() const {
    return {{.path = path.string(), .text = text, .options = setting("options")}};
}

void KernelFile::expectFindings(const std::vector<Finding>& findings, std::optional<unsigned> onlyLine) const {
    std::vector<ExpectedFinding> wanted = expectations;
    std::erase_if(wanted, [&](const ExpectedFinding& expected) { return onlyLine && expected.line != *onlyLine; });
    for (const ExpectedFinding& expected : wanted) {
        if (std::ranges::none_of(findings, [&](const Finding& finding) { return expected.matches(finding); })) {
            ADD_FAILURE_AT(path.c_str(), static_cast<int>(expected.line))
                << "missing " << expected.kind << " " << expected.message;
        }
    }
    for (const Finding& finding : findings) {
        if (std::ranges::none_of(wanted, [&](const ExpectedFinding& expected) { return expected.matches(finding); })) {
            ADD_FAILURE_AT(path.c_str(), static_cast<int>(finding.location.line)) << "unexpected " << listed({finding});
        }
    }
}

void expectSameAsPlain(const TestKernel& kernel, const std::vector<Argument>& checked) {
    const std::vector<Argument> plain = standardArguments(kernel);
    kernel.runPlain(plain, standardRange());
    for (std::size_t index = 0; index < plain.size(); ++index) {
        if (const auto* buffer = std::get_if<BufferArgument>(&plain[index])) {
            EXPECT_EQ(kernel.contents<cl_int>(std::get<BufferArgument>(checked[index]).buffer),
                      kernel.contents<cl_int>(buffer->buffer))
                << kernel.signature().parameters[index].name;
        }
    }
}

}  // namespace clcheck::test
