#include <algorithm>

#include "reports/results_json.hpp"
#include "tests/layer/exec_fixture.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct WhyResult : ExecResult {
    SuspectReport report;

    /// The suspect at the line of programs.c that has this comment, and its place in the list from 1.
    [[nodiscard]] std::pair<Suspect, long> at(const std::string& comment) const {
        const std::string source = readFile(HOST_KERNELS);
        const auto line = 1 + std::ranges::count(source.substr(0, source.find("// " + comment + "\n")), '\n');
        const auto found = std::ranges::find_if(report.suspects, [&](const Suspect& suspect) {
            return suspect.location.file.ends_with("programs.c") && suspect.location.line == line;
        });
        return found == report.suspects.end() ? std::pair(Suspect{}, 0L)
                                              : std::pair(*found, found - report.suspects.begin() + 1);
    }
};

class Why : public Exec {
protected:
    WhyResult why(const std::string& program, const std::string& kernels = "*") {
        // A busy machine must not cut the replays short.
        WhyResult result{clcheck("why", {"--replay-time", "250", "--kernels", kernels, "--", LAYER_HOST, program})};
        result.report = suspectsFromJson(readFile(path("results.json")), "why").value();
        return result;
    }
};

struct Mistaken {
    const char* program;
    const char* seen;
    bool isTested = false;
};

class FirstSuspect : public Why, public testing::WithParamInterface<Mistaken> {};

TEST_P(FirstSuspect, IsAtTheMistake) {
    const WhyResult result = why(GetParam().program);
    const auto [suspect, rank] = result.at(GetParam().program);
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_EQ(rank, 1) << result.errors;
    EXPECT_THAT(suspect.message, HasSubstr(GetParam().seen));
    EXPECT_EQ(suspect.isTested, GetParam().isTested);
    EXPECT_THAT(result.errors, HasSubstr(suspect.message));
}

INSTANTIATE_TEST_SUITE_P(
    Programs, FirstSuspect,
    testing::Values(
        Mistaken{"overwrittenResult", "clEnqueueWriteBuffer overwrites what the launch of `k` wrote to `out`"},
        Mistaken{"otherBuffer", "the host reads a buffer of that size which no kernel has written"},
        Mistaken{"inputReadBack", "the host reads the input of the launch of `k`"},
        Mistaken{"halfCopy", "clEnqueueCopyBuffer takes 192 of the 384 bytes"},
        Mistaken{"filledTooLate", "all that `k` reads from `in` is 0"},
        Mistaken{"unmappedChange", "the host has changed `in` without mapping it"},
        Mistaken{"integersAsFloats", "its bytes look like `int`"},
        Mistaken{"swappedSizes", "columns 0 to 5 of 16, in all 6 rows"},
        Mistaken{"shortLoop", "to elements 0 to 23 of 96, and the unused `n` is 96", true},
        Mistaken{"oddReduction", "drops a remainder on its way into an address, as in 3 / 2"},
        Mistaken{"neverStored", "`i < n` is always true, so `out[i]` is never stored"},
        Mistaken{"guardOnData", "elements 10 to 95 of 96; the access depends on `value > 10`"},
        Mistaken{"sameDimension", "`row` takes its id from the same dimension as `i`"},
        Mistaken{"wrongStart", "`first` is computed here, and goes into the line of the `out-of-bounds` error"},
        Mistaken{"overwrittenInput", "overwrites data in `out` that it has not read: 96 values from 1 to 96"},
        Mistaken{"precedence", "'<<' has lower precedence than '+'"},
        Mistaken{"fusedProduct", "depends on products that are fused with sums", true},
        Mistaken{"lostDigits", "depends on the digits of `float`", true},
        Mistaken{"chosenGroup", "depends on the size of a group, which the driver chooses", true},
        Mistaken{"unwrittenInput", "depends on memory that nothing has written", true}),
    [](const auto& test) { return test.param.program; });

TEST_F(Why, ListsAtMostFiveSuspects) {
    const WhyResult result = why("lostValues");
    EXPECT_EQ(result.report.suspects.size(), 5);
    EXPECT_THAT(result.at("integerQuotient").first.message, HasSubstr("always gives 0")) << result.errors;
    EXPECT_THAT(result.at("roundedInteger").first.message, HasSubstr("more digits than `float` holds"));
    EXPECT_THAT(result.at("droppedFraction").first.message, HasSubstr("loses its fraction"));
    EXPECT_THAT(result.at("overwrittenInLoop").first.message, HasSubstr("only the last round counts"));
    EXPECT_THAT(result.at("unusedValue").first.message, HasSubstr("`spare` gets here is never read"));
}

TEST_F(Why, OnlyASilencedFindingLosesItsSuspects) {
    writeFileAtomically(path("known.toml"), "[[suppress]]\nobject = 'out'");
    const ExecResult result = clcheck(
        "why", {"--replay-time", "250", "--suppressions", path("known.toml"), "--", LAYER_HOST, "twoWrongStarts"});
    EXPECT_THAT(result.errors, HasSubstr("whose ids go into the index of the `out-of-bounds` error"));
    EXPECT_THAT(result.errors, Not(HasSubstr("`to` is computed here")));
}

TEST_F(Why, SaysThatThereIsNoSuspectAndWhatCameBack) {
    const WhyResult result = why("correct");
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.output, "192\n");
    EXPECT_THAT(result.report.suspects, IsEmpty());
    EXPECT_THAT(result.report.notExamined, IsEmpty());
    EXPECT_THAT(result.errors, HasSubstr("`out` as `float`: 96 values from 2 to 192"));
    EXPECT_THAT(result.errors, HasSubstr("no error and no suspect was found"));
    EXPECT_THAT(result.errors, HasSubstr("clcheck exec --capture captured --capture-launches 1 --kernels '*' -- "));
}

TEST_F(Why, TheStatusSaysOnlyWhetherItCouldLook) {
    const WhyResult failing = why("failing");
    EXPECT_EQ(failing.status, 0);
    EXPECT_THAT(failing.errors, HasSubstr("the program exited with status 3"));
    const WhyResult idle = why("nothingLaunched");
    EXPECT_EQ(idle.status, 2);
    EXPECT_THAT(idle.errors, HasSubstr("the program launched no kernel"));
    EXPECT_THAT(idle.errors, Not(HasSubstr("no suspect")));
}

TEST_F(Why, ATypeThatIsTooNarrowLeadsToItsTypedef) {
    const WhyResult result = why("narrowAlias");
    ASSERT_FALSE(result.report.suspects.empty());
    EXPECT_THAT(result.report.suspects[0].message, HasSubstr("16777216 becomes 16777312"));
    EXPECT_EQ(result.at("narrowAlias").second, 2) << result.errors;
}

TEST_F(Why, AFailedLaunchLeadsToItsCallerAndToNothingElse) {
    const WhyResult result = why("refusedLaunch");
    EXPECT_EQ(result.status, 0);
    ASSERT_EQ(result.report.suspects.size(), 2) << result.errors;
    EXPECT_THAT(result.report.suspects[0].message, HasSubstr("CL_INVALID_WORK_GROUP_SIZE"));
    EXPECT_EQ(result.at("refusedLaunch").second, 2);
}

TEST_F(Why, DataIsNotCalledLostWhereItsWayIsUnknown) {
    EXPECT_THAT(why("heldUp").errors, HasSubstr("no error and no suspect"));
    const WhyResult leftOut = why("inputReadBack", "-k");
    EXPECT_THAT(leftOut.report.suspects, IsEmpty());
    EXPECT_THAT(leftOut.report.notExamined, testing::ElementsAre(HasSubstr("the code of `k`")));
}

TEST_F(Why, KeepsTheEndOfALongRun) {
    const WhyResult result = why("longRun");
    EXPECT_THAT(result.at("longRun").first.help, HasSubstr("96 is the number of elements")) << result.errors;
    EXPECT_THAT(result.report.notExamined, testing::ElementsAre(HasSubstr("the middle of this long run")));
}

TEST_F(Why, OnlyWhyShowsSuspectsAndReportKeepsThem) {
    const ExecResult checked = exec({"overwrittenResult"});
    EXPECT_THAT(checked.errors, Not(HasSubstr("suspect")));
    EXPECT_FALSE(suspectsFromJson(readFile(path("results.json")), "exec"));

    const std::string message = why("overwrittenResult").report.suspects.at(0).message;
    std::filesystem::rename(path("results.json"), path("saved.json"));
    EXPECT_THAT(runProcess({CLCHECK_PROGRAM, "report", path("saved.json")}).output, HasSubstr("suspect 1: " + message));
    clcheck("report", {path("saved.json")});
    EXPECT_EQ(suspectsFromJson(readFile(path("results.json")), "report").value().suspects.at(0).message, message);
}

}  // namespace
}  // namespace clcheck
