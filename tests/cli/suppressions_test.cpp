#include "project.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;

using NewFindings = Project;

TEST_F(NewFindings, OnlyTheyFailARunAndStaleEntriesAreListed) {
    const auto writeKernels = [&](const std::string& prelude, const std::string& body) {
        write("k.cl", prelude + "int next(global int* v) {\n" + body + "\n}\n" +
                          "kernel void one(global int* v) { v[0] = next(v); }\n"
                          "kernel void two(global int* v) { v[1] = next(v); }\n");
    };
    write("k.toml",
          "source = 'k.cl'\nglobal = [1]\nargs.v = { shape = 2, role = 'inout' }\n"
          "launches = [{ kernel = 'one' }, { kernel = 'two' }, { kernel = 'one' }]");
    writeKernels("", "int x = 0; x |= v[2]; return x;");
    EXPECT_THAT(shell("clcheck run k.toml --write-suppressions known.toml").errors, HasSubstr("added 2 suppressions"));

    writeKernels("// moved\n", "int x = 0;\nx|=v[2];\nx ^= 1;\nx |= v[2];\nreturn x;");
    write("known.toml", read("known.toml") + "[[suppress]]\nkind = 'race'\nkernel = 'two'\n");
    const ProcessResult again = shell("clcheck run k.toml --suppressions known.toml --json results.json");
    EXPECT_EQ(again.status, 1);
    EXPECT_THAT(again.errors, testing::MatchesRegex("clcheck: known.toml:22: [^\n]*matched nothing[^\n]*\n"));
    const RunResult run = results().at(0);
    ASSERT_EQ(run.findings.size(), 1U);
    EXPECT_EQ(run.findings[0].location.line, 6U);
    EXPECT_EQ(run.silenced.size(), 2U);
}

}  // namespace
}  // namespace clcheck
