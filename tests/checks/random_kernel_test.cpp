// CLCHECK_TEST_SEEDS=N runs that many seeds in place of the few below.

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/checks/random_kernel.hpp"
#include "tests/checks/shortcut_oracle.hpp"

namespace clcheck::test {
namespace {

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

void expectShortcutsAgreeOn(const RandomKernel& random) {
    TestKernel kernel(random.text);
    const auto arguments = [&] {
        return std::vector<Argument>{kernel.buffer(random.input),
                                     kernel.unwrittenBuffer(random.output.size() * sizeof(cl_int)),
                                     scalar(random.scalars[0]), scalar(random.scalars[1])};
    };
    const Range range = flatRange(RandomKernel::workItems, RandomKernel::groupSize);
    const std::vector<Finding> findings = kernel.runChecked(arguments(), range, detailedAndQuick).findings;
    const Settlement settlement = settlementOf(kernel, arguments(), range);
    expectLeftOpen(settlement, findings);
    const bool hasPassed =
        expectResidueAgrees(kernel, settlement, arguments(), range, findings, screenedAndTuned).has_value();
    EXPECT_EQ(hasPassed, findings.empty());
}

class RandomKernels : public testing::TestWithParam<unsigned> {};

TEST_P(RandomKernels, AgreeWithTheHostHoweverTheyAreChecked) {
    const RandomKernel random = randomKernel(GetParam(), static_cast<Planted>(GetParam() % 3));
    const std::string screened = findingsOfRun(random, screenedAndTuned);
    EXPECT_EQ(findingsOfRun(random, detailedAndQuick), screened) << "in the quick form, without screening";
    EXPECT_EQ(findingsOfRun(random, {.passes = {{std::nullopt, Form::Exhaustive}}}), screened) << "with every check";
    expectShortcutsAgreeOn(random);
    if (HasFailure()) {
        ADD_FAILURE() << "with u = " << random.scalars[0] << " and w = " << random.scalars[1] << " in\n" << random.text;
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomKernels, testing::ValuesIn(testSeeds(6)));

}  // namespace
}  // namespace clcheck::test
