// Runs each file under kernels/ as it is written against the expectations in its comments; see README.md.

#include <gtest/gtest.h>

#include "tests/checks/kernel_file.hpp"
#include "tests/checks/standard_launch.hpp"

namespace clcheck::test {
namespace {

class Verify : public testing::TestWithParam<std::string> {};

TEST_P(Verify, FindsWhatTheCommentsSay) {
    const KernelFile file(GetParam());
    ASSERT_EQ(file.expectations.empty(), file.text.find("// no findings") != std::string::npos);
    if (const auto feature = file.missingFeature()) {
        GTEST_SKIP() << "the device lacks " << *feature;
    }
    TestKernel kernel(file.source());
    const std::vector<Argument> arguments = standardArguments(kernel);
    file.expectFindings(kernel.runChecked(arguments, standardRange(), screenedAndTuned).findings);
    if (file.expectations.empty()) {
        expectSameAsPlain(kernel, arguments);
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Verify, testing::ValuesIn(kernelNamesIn("kernels")),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace clcheck::test
