#include <fmt/core.h>

#include "../cli/project.hpp"
#include "reports/terminal_mutants.hpp"

namespace clcheck {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class MutateCommand : public Project {
protected:
    /// The budget is so large that no result depends on the machine's speed.
    [[nodiscard]] RunResult mutate(const std::string& arguments, int status) const {
        const ProcessResult result = shell("clcheck mutate --budget 3000 --json results.json " + arguments);
        EXPECT_EQ(result.status, status) << result.output << result.errors;
        return results().back();
    }

    /// The reference is in the same file, and both use a function of a header.
    void writeCase(const std::string& top) const {
        write("triple.h", "int triple(int v) { return v * 3; }\n");
        write("k.cl", R"(#include "triple.h"
kernel void naive(global const int* src, global int* dst, int n) {
    for (int i = 0; i < n && get_global_id(0) == 0; ++i) dst[i] = triple(src[i]);
}
kernel void k(global const int* src, global int* dst, int n) {
    const int i = get_global_id(0);
    if (i < n) dst[i] = triple(src[i]);
}
)");
        write("k.toml", top + R"toml(
source = "k.cl"
kernel = "k"
global = ["round_up(n, 4)"]
local = [4]
[params]
n = 8
[args]
src = { shape = "n", range = [-99, 99] }
dst = { shape = "n", role = "out" }
n = "n"
)toml");
    }

    static std::map<std::string, std::string> catchersIn(const RunResult& run) {
        std::map<std::string, std::string> kinds;
        for (const Mutant& mutant : run.mutants.value()) {
            kinds[fmt::format("{}:{}: {}", mutant.location.file, mutant.location.line, mutant.message)] =
                mutant.caughtBy;
        }
        return kinds;
    }
};

TEST_F(MutateCommand, ASizeOfWholeGroupsLeavesTheGuardUntested) {
    writeCase("reference = { source = \"k.cl\", kernel = \"naive\" }");
    const RunResult run = mutate("k.toml --min-score 100 --junit j.xml --sarif s.sarif", 1);
    const auto kinds = catchersIn(run);
    EXPECT_EQ(kinds.at("triple.h:1: write `v * 4` for `v * 3`"), "mismatch");
    EXPECT_EQ(kinds.at("k.cl:7: write `dst[i + 1]` for `dst[i]`"), "out-of-bounds");
    EXPECT_EQ(kinds.at("k.cl:7: write `i <= n` for `i < n`"), "");
    EXPECT_EQ(kinds.lower_bound("k.cl:2")->first.substr(0, 6), "k.cl:6") << "the reference is left alone";
    const std::vector<const Mutant*> survivors = survivorsOf(run);
    ASSERT_EQ(survivors.size(), 2U);
    EXPECT_THAT(survivors.front()->witness, testing::StartsWith("clcheck run k.toml --set n="));
    EXPECT_DOUBLE_EQ(run.mutation->percent.value(), 100 - 200.0 / static_cast<double>(run.mutants->size()));
    EXPECT_THAT(shell("clcheck report results.json").output,
                AllOf(HasSubstr("7 |     if (i < n) dst[i]"), HasSubstr("^ write `i <= n` for `i < n`"),
                      HasSubstr("--min-score asks for 100%")));
    EXPECT_THAT(read("j.xml"), HasSubstr("type=\"mutation-score\""));
    EXPECT_THAT(read("s.sarif"), HasSubstr("\"ruleId\": \"unnoticed-mistake\""));

    ASSERT_EQ(shell("sed -i '7s/i < n/i <= n/' k.cl").status, 0);
    EXPECT_EQ(shell("clcheck run k.toml").status, 0);
    EXPECT_EQ(shell(survivors.back()->witness).status, 1);
}

TEST_F(MutateCommand, WithoutAReferenceOnlyTheChecksNotice) {
    write("k.cl", R"(kernel void k(global int* dst, int n) {
    *dst = n;
    if (n == 7) {
        *dst = 0;
    }
})");
    write("k.toml", "source = \"k.cl\"\nglobal = [1]\nargs.dst = { shape = 1, role = \"out\" }\nargs.n = 2\n");
    const RunResult run = mutate("k.toml", 0);
    const auto kinds = catchersIn(run);
    EXPECT_EQ(kinds.at("k.cl:2: remove `*dst = n`"), "unwritten-output");
    EXPECT_EQ(kinds.at("k.cl:3: write `n != 7` for `n == 7`"), "");
    EXPECT_EQ(run.mutants->back().remark, "this line never runs in the case");
    EXPECT_LT(run.mutation->percent.value(), 30);
    EXPECT_THAT(run.mutation->notes, testing::Contains(HasSubstr("`dst` is compared with nothing")));
}

TEST_F(MutateCommand, NoScoreIsNoPass) {
    writeScaleCase("scale.toml", "[variants.short]\nglobal = [1]\nlocal = [1]\n");
    const RunResult run = mutate("scale.toml", 1);
    EXPECT_FALSE(run.mutation->percent);
    EXPECT_THAT(run.mutants.value(), testing::IsEmpty());
    EXPECT_THAT(run.mutation->notes, testing::ElementsAre(HasSubstr("fails as it is")));
    EXPECT_THAT(shell("clcheck mutate scale.toml --min-score 101").errors, HasSubstr("not a percentage"));
    writeScaleCase("scale.toml");
    EXPECT_THAT(shell("clcheck mutate scale.toml --budget 0.001").errors, HasSubstr("has no score: the time was up"));
}

TEST_F(MutateCommand, CtestGetsATestForEachVariantWithoutExpect) {
    writeScaleCase("scale.toml", "[variants.good]\n[variants.bad]\nexpect = [\"mismatch\"]\n");
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES NONE)
enable_testing()
add_executable(clcheck::clcheck IMPORTED)
set_target_properties(clcheck::clcheck PROPERTIES IMPORTED_LOCATION ")" CLCHECK_PROGRAM R"(")
include(")" CLCHECK_SOURCE_DIR R"(/cmake/AddCases.cmake")
clcheck_add_cases(scale.toml MIN_MUTATION_SCORE 87.5 OPTIONS --strict))");
    const ProcessResult listed =
        shell("'" CMAKE_PROGRAM "' -G Ninja -S . -B build && '" CTEST_PROGRAM "' --test-dir build -N -V");
    EXPECT_THAT(listed.output,
                AllOf(HasSubstr("#3: scale.good.mutate"), HasSubstr("Total Tests: 3"),
                      HasSubstr("\"mutate\" \"--min-score=87.5\""), HasSubstr("\"--variant=good\" \"--strict\"")))
        << listed.errors;
}

}  // namespace
}  // namespace clcheck
