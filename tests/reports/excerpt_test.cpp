#include <gmock/gmock.h>

#include "reports/condense.hpp"
#include "reports/encodings.hpp"
#include "reports/patches.hpp"
#include "sample_outputs.hpp"
#include "sample_runs.hpp"

namespace clcheck::test {
namespace {

TEST(Excerpt, HoldsASmallOutputWhole) {
    const OutputComparison original = smallImage();
    const OutputComparison output = condensed(original, OutputDetail::Pictures);
    EXPECT_TRUE(output.actual.bytes.empty());
    ASSERT_EQ(output.excerpt->patches.size(), 1U);
    const std::string changes = decompressBytes(output.excerpt->patches[0].actual, 48 * 64).value();
    EXPECT_EQ(changes[5 * 64], 10 ^ 20);
    EXPECT_EQ(std::count(changes.begin(), changes.end(), 0), 48 * 64 - 32);
    ASSERT_EQ(output.excerpt->errors.size(), 1U);
    EXPECT_EQ(output.excerpt->errors[0].exponent, 3);
    EXPECT_EQ(output.excerpt->errors[0].count, 32U);
    EXPECT_TRUE(condensed(original, OutputDetail::Summary).excerpt->patches.empty());
}

TEST(Excerpt, CountsNeitherToleratedNorUnwrittenValuesAsErrors) {
    // Every lane is a little off. Lane x of the first three elements is far off, and the last two are unwritten.
    auto output = outputOf<float>(
        "dst", {4}, 2, [](auto) { return 1; }, [](auto at) { return at < 6 && at % 2 == 0 ? 5 : 1.000001; });
    output.unwritten = {0, 0, 1, 1};
    const OutputExcerpt excerpt = *condensed(output, OutputDetail::Pictures).excerpt;
    EXPECT_EQ(excerpt.wronglyWritten, 2U);
    EXPECT_EQ(excerpt.unwritten, 2U);
    ASSERT_EQ(excerpt.errors.size(), 1U);
    EXPECT_EQ(excerpt.errors[0].count, 2U);
}

TEST(Excerpt, OverviewKeepsASingleFault) {
    OutputComparison output = noiseImage(600, 700);
    output.wrong.assign(output.wrong.size(), 0);
    output.wrong[599 * 700 - 3] = 1;
    const OutputExcerpt excerpt = *condensed(output, OutputDetail::Pictures).excerpt;
    const Patch& overview = excerpt.patches.at(0);
    EXPECT_EQ(overview.step, (GridPoint{1, 2, 2}));
    const std::string states = decompressBytes(overview.states, 300 * 350).value();
    EXPECT_EQ(states.find('\1'), 299U * 350 + 348);
    EXPECT_EQ(excerpt.patches.at(1).origin, (GridPoint{0, 512, 512}));
}

TEST(Excerpt, UnderABudgetEveryOverviewComesBeforeAnyDetail) {
    std::vector<RunResult> runs(2);
    runs[0].outputs = {condensed(noiseImage(600, 700), OutputDetail::Pictures)};
    runs[1].outputs = {condensed(noiseImage(700, 600), OutputDetail::Pictures)};
    fitPatchesInto(1'700'000, runs);
    EXPECT_EQ(runs[0].outputs[0].excerpt->patches.size(), 1U);
    EXPECT_EQ(runs[1].outputs[0].excerpt->patches.size(), 1U);
}

}  // namespace
}  // namespace clcheck::test
