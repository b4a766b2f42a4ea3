// CLCHECK_TEST_SEEDS=N runs that many seeds in place of the few below.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "tests/checks/random_kernel.hpp"
#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {
namespace {

std::vector<unsigned> kernelSeeds() {
    const char* count = std::getenv("CLCHECK_TEST_SEEDS");
    std::vector<unsigned> seeds(count == nullptr ? 6 : std::stoul(count));
    std::iota(seeds.begin(), seeds.end(), 0);
    return seeds;
}

/// Compares the output and the errors with the host's, and gives all findings in words.
std::string findingsOfRun(const RandomKernel& random, const LaunchOptions& options) {
    TestKernel kernel(random.text);
    const BufferArgument output = kernel.unwrittenBuffer(random.output.size() * sizeof(cl_int));
    const auto findings =
        kernel
            .runChecked({kernel.buffer(random.input), output, scalar(random.scalars[0]), scalar(random.scalars[1])},
                        flatRange(RandomKernel::workItems, RandomKernel::groupSize), options)
            .findings;
    if (random.races) {
        EXPECT_NE(std::ranges::count(findings, Kind::Race, &Finding::kind), 0) << listed(findings);
        return "a race";
    }
    std::set<std::pair<unsigned, Kind>> errors;
    for (const Finding& finding : findings) {
        if (finding.severity == Severity::Error || finding.kind == Kind::Unchecked) {
            errors.emplace(finding.location.line, finding.kind);
        }
    }
    EXPECT_EQ(errors, random.errors) << listed(findings);
    EXPECT_EQ(kernel.contents<cl_int>(output.buffer), random.output);
    return listed(findings);
}

class RandomKernels : public testing::TestWithParam<unsigned> {};

TEST_P(RandomKernels, AgreeWithTheHostHoweverTheyAreChecked) {
    const RandomKernel random = randomKernel(GetParam(), static_cast<Planted>(GetParam() % 3));
    const std::string screened = findingsOfRun(random, screenedAndTuned);
    EXPECT_EQ(findingsOfRun(random, detailedAndQuick), screened) << "in the quick form, without screening";
    EXPECT_EQ(findingsOfRun(random, {.passes = {{std::nullopt, Form::Exhaustive}}}), screened) << "with every check";
    if (HasFailure()) {
        ADD_FAILURE() << "with u = " << random.scalars[0] << " and w = " << random.scalars[1] << " in\n" << random.text;
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomKernels, testing::ValuesIn(kernelSeeds()));

}  // namespace
}  // namespace clcheck::test
