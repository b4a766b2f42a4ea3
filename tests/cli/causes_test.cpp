#include "project.hpp"

namespace clcheck {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using testing::Not;

class CausesOfRun : public Project {};

TEST_F(CausesOfRun, ADroppedWriteExplainsADivisionInTheNextKernel) {
    write("means.cl", R"(kernel void count(global int* counts) {
    const int slot = 2 * get_global_id(0);
    counts[slot] = 3;
}
kernel void divide(global const int* counts, global int* means) {
    means[get_global_id(0)] = 12 / counts[get_global_id(0)];
})");
    write("means.toml", R"(source = "means.cl"
global = [4]
[args]
counts = { values = [0, 0, 0, 0] }
means = { shape = 4, role = "out", expected = [4, 4, 4, 4] }
[[launches]]
kernel = "count"
[[launches]]
kernel = "divide")");
    const RunResult result = run("means.toml", 1).at(0);
    ASSERT_EQ(result.causes.size(), 1U);
    EXPECT_EQ(result.causes[0].location.line, 2U);
    EXPECT_EQ(result.causes[0].findings.size(), 3U);
    EXPECT_THAT(shell("clcheck run means.toml").output, Not(HasSubstr("\nerror[division-by-zero]")));
    EXPECT_THAT(shell("clcheck run means.toml --all-sites").output, HasSubstr("\nerror[division-by-zero]"));
}

TEST_F(CausesOfRun, AWrongOutputTellsOfAPointerThatIsWiderThanTheHostsBytes) {
    write("bytes.toml", R"(source = "scale.cl"
global = [2]
[args]
src = { type = "uchar", values = [1, 2, 3, 4, 5, 6, 7, 8] }
dst = { shape = 2, role = "out", expected = [2, 4] }
factor = 2
n = 2)");
    EXPECT_THAT(run("bytes.toml", 1).at(0).findings.at(0).notes,
                Contains(Field(&Note::message, HasSubstr("the host's elements in `src` are `uchar`"))));
}

TEST_F(CausesOfRun, WhatTheFirstReleaseSavedHasNoneAndShowsEachFinding) {
    const std::string folder = "'" CLCHECK_SOURCE_DIR "/tests/compatibility/release-0.1/'";
    const std::string files = folder + "run.json " + folder + "exec.json";
    ASSERT_EQ(shell("clcheck report " + files + " --json results.json").status, 0);
    const std::string shown = shell("clcheck report " + files).output;
    std::size_t errors = 0;
    for (const RunResult& result : results()) {
        EXPECT_THAT(result.causes, testing::IsEmpty());
        for (const Finding& finding : result.findings) {
            errors += finding.severity == Severity::Error ? 1 : 0;
            EXPECT_THAT(shown, HasSubstr(finding.message));
        }
    }
    EXPECT_GT(errors, 0U);
}

}  // namespace
}  // namespace clcheck
