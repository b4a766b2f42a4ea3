#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include <array>
#include <clcheck/gtest.hpp>

#include "core/process/process.hpp"
#include "core/support/files.hpp"

namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using Diagnostic = clcheck::KernelTest::Diagnostic;

constexpr const char* kernels = CLCHECK_SOURCE_DIR "/tests/test_api/kernels.cl";

clcheck::KernelTest testOf(const char* kernel) {
    return clcheck::KernelTest(kernels, kernel).buildOptions("-DFACTOR=2");
}

auto failure(const char* kind, const char* text) {
    return AllOf(Field(&Diagnostic::kind, kind), Field(&Diagnostic::text, HasSubstr(text)));
}

void doubleValues(clcheck::Args& args) {
    for (int i = 0; i < 4; ++i) {
        args.output<float>("scaled")[i] = 2 * args.input<float>("values")[i];
    }
}

class Scale : public testing::Test {
protected:
    std::vector<float> values{1, 2, 3, 4};
    std::vector<float> scaled = std::vector<float>(4);
    clcheck::KernelTest test =
        testOf("scale").global({4}).input("values", values).output("scaled", scaled).scalar("gain", 2.0F);
};

TEST_F(Scale, PassesAndFillsTheOutput) {
    EXPECT_TRUE(clcheck::expectCorrect(test, doubleValues));
    EXPECT_THAT(scaled, ElementsAre(2, 4, 6, 8));
}

TEST_F(Scale, AFaultIsAGoogleTestFailureAtTheKernelsLine) {
    testing::TestPartResultArray results;
    {
        const testing::ScopedFakeTestPartResultReporter intercept(&results);
        clcheck::expectCorrect(test.global({5}));
    }
    ASSERT_GT(results.size(), 0);
    EXPECT_STREQ(results.GetTestPartResult(0).file_name(), kernels);
    EXPECT_EQ(results.GetTestPartResult(0).line_number(), 3);
    EXPECT_THAT(results.GetTestPartResult(0).message(), HasSubstr("out-of-bounds"));
}

TEST_F(Scale, TheToleranceDecidesWhatIsAMismatch) {
    test.scalar("gain", 2.01F);
    EXPECT_THAT(test.run(doubleValues).failures, ElementsAre(failure("mismatch", "4 of 4 elements")));
    EXPECT_TRUE(clcheck::expectCorrect(test.output("scaled", scaled, {.rel = 0.01}), doubleValues));
}

TEST_F(Scale, TheHostsTypesAreChecked) {
    EXPECT_THAT(test.scalar("gain", 2).run().failures, Contains(failure("reinterpretation", "gain")));
}

TEST_F(Scale, MistakesInTheTestAreFailuresInItsOwnFile) {
    const auto outcome = test.run([](clcheck::Args& args) { args.output<float>("scaled")[4] = 0; });
    ASSERT_THAT(outcome.failures, ElementsAre(failure("", "scaled[4] is out of bounds")));
    EXPECT_EQ(outcome.failures[0].file, __FILE__);
    EXPECT_THAT(testOf("scael").global({4}).run().failures, ElementsAre(failure("", "scael")));
    EXPECT_THAT(test.input("values", values, {.shape = {2, 3}}).run().failures,
                ElementsAre(failure("", "has 6 elements")));
}

TEST_F(Scale, ASavedCaseRepeatsTheFailure) {
    const clcheck::TemporaryDirectory scratch;
    const auto folder = scratch.path() / "a \"saved\" case";
    EXPECT_FALSE(test.scalar("gain", 3.0F).saveCase(folder).run(doubleValues).failures.empty());
    EXPECT_EQ(clcheck::runProcess({CLCHECK_PROGRAM, "run", folder}).status, 1);
}

TEST_F(Scale, TheCommandInAFailureWorksAfterTheTest) {
    const auto failures = test.scalar("gain", 3.0F).run(doubleValues).failures;
    const std::string lead = "got its value: ";
    const std::string& text = failures.at(0).text;
    const std::size_t start = text.find(lead) + lead.size();
    const auto traced = clcheck::runProcess({"/bin/sh", "-c", text.substr(start, text.find('\n', start) - start)});
    EXPECT_EQ(traced.status, 0) << text << traced.errors;
    EXPECT_THAT(traced.output, HasSubstr("gain * values[i]"));
}

TEST(KernelTest, AStructOfAnotherSizeIsAFindingAtItsParameter) {
    struct Unaligned {
        char tag;
        std::array<float, 2> position;
    };
    std::vector<Unaligned> markers(4);
    auto test = testOf("move").global({2}).local({2}).inout("markers", markers).scalar("by", Unaligned{});
    const auto failures = test.localMemory("tile", 16).scratch<int>("spare", 2).run().failures;
    ASSERT_THAT(failures,
                ElementsAre(failure("reinterpretation", "`markers` has 12 bytes, and the kernel's `Marker` has 16"),
                            failure("reinterpretation", "`position` at 8")));
    EXPECT_EQ(failures[0].file, kernels);
    EXPECT_EQ(failures[0].line, 11U);
}

TEST(KernelTest, TakesStructsAndLocalMemory) {
    struct Marker {
        char tag;
        clcheck::Vector<float, 2> position;
    };
    std::vector<Marker> markers{{'a', {1, 2}}, {'b', {3, 4}}};
    auto test = testOf("move").global({2}).local({2}).inout("markers", markers).scalar("by", Marker{'z', {10, 20}});
    test.localMemory("tile", 16).scratch<int>("spare", 2);
    EXPECT_TRUE(clcheck::expectCorrect(test, [](clcheck::Args& args) {
        args.inout<Marker>("markers")[0] = {args.scalar<Marker>("by").tag, {21, 42}};
        args.inout<Marker>("markers")[1] = {'z', {23, 44}};
    }));
    EXPECT_EQ(markers[1].position[1], 44);
}

TEST(KernelTest, SurvivesAKernelThatNeverEnds) {
    auto test = testOf("spin").global({1}).input("flag", std::vector{0}).runOptions({"--timeout", "1"});
    EXPECT_THAT(test.run().failures, Contains(Field(&Diagnostic::kind, "timeout")));
}

}  // namespace
