// Runs each file under kernels/ against the expectations in its comments; see README.md.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "core/support/files.hpp"
#include "tests/checks/standard_launch.hpp"

namespace clcheck::test {
namespace {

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

std::string settingIn(const std::string& text, const std::string& name) {
    const std::string marker = "// " + name + ": ";
    const std::size_t at = text.find(marker);
    return at == std::string::npos ? "" : text.substr(at + marker.size(), text.find('\n', at) - at - marker.size());
}

void expectSameAsPlain(TestKernel& kernel, const std::vector<Argument>& checked) {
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
    const auto path = kernelFolder("kernels") / (GetParam() + ".cl");
    const std::string text = readFile(path);
    const std::vector<Expected> expectations = expectationsIn(text);
    ASSERT_EQ(expectations.empty(), text.find("// no findings") != std::string::npos);
    std::istringstream needs(settingIn(text, "needs"));
    for (std::string feature; needs >> feature;) {
        if (!deviceHas(feature)) {
            GTEST_SKIP() << "the device lacks " << feature;
        }
    }
    for (const LaunchOptions& options : {screenedAndTuned, detailedAndQuick}) {
        SCOPED_TRACE(traitsOf(options.passes->detail).name);
        TestKernel kernel(ProgramSource{{.path = path.string(), .text = text, .options = settingIn(text, "options")}});
        const std::vector<Argument> arguments = standardArguments(kernel);
        expectFindings(kernel.runChecked(arguments, standardRange(), options).findings, expectations, path);
        if (expectations.empty()) {
            expectSameAsPlain(kernel, arguments);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Verify, testing::ValuesIn(kernelNamesIn("kernels")),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace clcheck::test
