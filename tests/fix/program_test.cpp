#include <algorithm>

#include "../cli/project.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;

class FixProgram : public Project {
protected:
    FixProgram() { write("host.c", readFile(MISTAKEN_HOST)); }

    void build(const std::string& options) const {
        const ProcessResult compiler = shell(COMPILE_HOST " -g host.c -o host -lOpenCL -ldl " + options);
        ASSERT_EQ(compiler.status, 0) << compiler.errors;
    }

    /// The limits are so large that no result depends on the machine's speed.
    [[nodiscard]] Fix fixOf(const std::string& options) const {
        const ProcessResult result =
            shell("clcheck fix --budget 3000 --timeout 200 --json results.json " + options + " -- ./host");
        EXPECT_EQ(result.status, 0) << result.output << result.errors;
        EXPECT_THAT(result.output, testing::StartsWith("clcheck will run ./host many times"));
        return results().front().fix.value();
    }

    [[nodiscard]] std::string refusalOf(const std::string& arguments) const {
        const ProcessResult result = shell("clcheck fix " + arguments);
        EXPECT_EQ(result.status, 2) << result.output << result.errors;
        return result.errors;
    }

    /// The comments of the lines of host.c that the edits name.
    [[nodiscard]] std::vector<std::string> linesOf(const Fix& fix) const {
        std::vector<std::string> comments;
        std::ranges::transform(fix.edits, std::back_inserter(comments), [&](const FixEdit& edit) {
            const std::string line =
                shell("sed -n " + std::to_string(edit.location.line) + "p " + edit.location.file).output;
            return line.substr(std::min(line.find("//"), line.size()));
        });
        return comments;
    }
};

TEST_F(FixProgram, PatchesAKernelInTheHostsStringByItsExpectation) {
    build("-DWRONG_SIGN");
    // To read `reference` in place of `output` passes too, and must not be taken for the fix.
    const Fix fix = fixOf("--apply");
    EXPECT_THAT(linesOf(fix), testing::ElementsAre("// sign\n"));
    EXPECT_THAT(fix.patch, HasSubstr("+    \"        out[y * width + x] = in[y * width + x] + y;\\n\"  // sign\n"));
    build("-DWRONG_SIGN");
    EXPECT_EQ(shell("./host").output, "RESULT right\n");
}

TEST_F(FixProgram, NamesACallAndTheLineThatSetsItsSize) {
    build("-DSWAPPED_AXES");
    const Fix fix = fixOf("--passes-if '^RESULT right$'");
    EXPECT_THAT(linesOf(fix), testing::ElementsAre("// launch\n", "// other branch\n", "// axes\n"));
    EXPECT_THAT(fix.edits.at(0).message, HasSubstr("over (12, 4), not (4, 12)"));
    EXPECT_EQ(fix.patch, "");
}

TEST_F(FixProgram, LeavesAProgramThatPassesAndRefusesAVerdictThatSaysNothing) {
    build("");
    const Fix fix = fixOf("--passes-if 'RESULT right'");
    EXPECT_THAT(fix.edits, testing::IsEmpty());
    EXPECT_THAT(fix.testedOn, HasSubstr("passes already"));
    EXPECT_THAT(refusalOf("-j 1 -- sh -c './host; echo >> runs; test $(wc -l < runs) -gt 3'"), HasSubstr("is flaky"));
    EXPECT_THAT(refusalOf("--passes-if RESULT -- sh -c './host; exit 3'"),
                HasSubstr("matches `RESULT right` although the program exited with status 3"));
}

TEST_F(FixProgram, SaysWhyItCannotSearch) {
    EXPECT_THAT(refusalOf("--passes-if 'a(' -- true"), HasSubstr("is no valid regular expression"));
    EXPECT_THAT(refusalOf("--passes-if 'a*' -- true"), HasSubstr("matches any output"));
    EXPECT_THAT(refusalOf("-- ./missing"), HasSubstr("cannot start ./missing"));
    write("script", "#!/no/such/python\n");
    ASSERT_EQ(shell("chmod +x script").status, 0);
    EXPECT_THAT(refusalOf("-- ./script"), HasSubstr("/no/such/python"));
    EXPECT_THAT(refusalOf("-- sh -c no-such-python"), HasSubstr("cannot start"));
    build("-DNO_LAUNCH");
    EXPECT_THAT(refusalOf("-- ./host"), HasSubstr("launches no kernel"));
}

TEST_F(FixProgram, LeavesNoProcessOfARun) {
    EXPECT_THAT(refusalOf("-- sh -c 'setsid sleep 500 & echo $! > child'"), HasSubstr("OpenCL call"));
    EXPECT_NE(shell("grep -q '^State:.[RS]' /proc/$(cat child)/status").status, 0);
}

}  // namespace
}  // namespace clcheck
