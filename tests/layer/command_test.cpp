#include "exec_fixture.hpp"
#include "tests/device_features.hpp"
#include "tools/exec/child_environment.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

auto overruns(std::uint64_t count) {
    return ElementsAre(errorAt("store", "out-of-bounds", count));
}

TEST_F(Exec, FindingsAreGatheredPerSiteInEveryFormat) {
    const ExecResult result =
        exec({"overrun", "3"}, {"--html", path("a.html"), "--junit", path("a.xml"), "--sarif", path("a.sarif")});
    EXPECT_EQ(result.status, 1);
    ASSERT_THAT(result.findings(), overruns(3));
    EXPECT_EQ(result.runs[0].verdict, Verdict::Fail);
    EXPECT_GT(result.runs[0].seconds.checkedKernel, 0);
    EXPECT_THAT(result.errors, HasSubstr("dst[i] = as_int(as_uint(value) + 1);"));
    EXPECT_THAT(result.errors, HasSubstr("first seen in launch 2"));
    EXPECT_THAT(result.output, HasSubstr(" 62 63 95 96 ")) << "the write past the sub-buffer is dropped";
    EXPECT_EQ(result.lastLine(), "clcheck: 1 kernel and 4 launches checked; 0 kernels and 0 launches not checked\n");
    for (const char* report : {"a.html", "a.xml", "a.sarif"}) {
        EXPECT_THAT(readFile(path(report)), HasSubstr("add_one")) << report;
    }
}

TEST_F(Exec, CoverageCountsEveryLaunchAndListsKernelsThatNeverRan) {
    std::filesystem::copy_file(HOST_KERNELS, path("kernels.cl"));
    const ExecResult once = exec({"overrun", "0"}, {"--coverage", path("lines.info")}, {"env", "-C", path("")});
    const std::uint64_t workItems = once.runs.at(0).coverage.at(0).count;
    EXPECT_GT(workItems, 1U);
    EXPECT_THAT(readFile(path("lines.info")), HasSubstr("/kernels.cl\nBRDA:5,0,0,0\nBRDA:5,0,1,"));
    EXPECT_THAT(readFile(path("lines.info")), HasSubstr("DA:6," + std::to_string(workItems) + "\nDA:10,0\n"));
    EXPECT_EQ(exec({"overrun", "2"}, {"--coverage", path("lines.info")}).runs.at(0).coverage.at(0).count,
              3 * workItems);
    EXPECT_EQ(exec({"overrun", "2"}).runs.at(0).coverage.at(0).count, 1U) << "it ran, and was not counted";
}

TEST_F(Exec, SourceIsNamedAfterItsFileOrElseCopied) {
    std::filesystem::create_directory(path("my kernels"));
    std::filesystem::copy_file(HOST_KERNELS, path("my kernels/add.cl"));
    const auto fileNamedFrom = [&](const std::string& folder) {
        return exec({"overrun", "1"}, {}, {"env", "-C", folder}).runs.at(0).findings.at(0).location.file;
    };
    EXPECT_EQ(fileNamedFrom(path("")), "my kernels/add.cl");
    std::filesystem::remove_all(path("my kernels"));
    EXPECT_EQ(readFile(fileNamedFrom(path(""))), readFile(HOST_KERNELS));
}

TEST_F(Exec, ACacheInTheCurrentFolderDoesNotMoveFindings) {
    writeFileAtomically(path("embedded.cl"), "// Not quite the text that is built.\n" + readFile(HOST_KERNELS));
    for (const char* cache : {"cold", "warm"}) {
        const ExecResult result =
            exec({"overrun", "1"}, {}, {"env", "-C", path(""), "CLCHECK_CACHE_DIR=" + path("cache")});
        EXPECT_EQ(result.runs.at(0).findings.at(0).location.file, "embedded.cl") << cache;
    }
}

TEST_F(Exec, FindingsSurviveTheEndOfTheProgramWhoseStatusWins) {
    for (const auto& [ending, status] : {std::pair{"exit", 3}, {"crash", 128 + 9}, {"interrupt", 128 + 2}}) {
        const ExecResult result = exec({"overrun-and", ending});
        EXPECT_EQ(result.status, status);
        EXPECT_THAT(result.findings(), testing::Contains(errorAt("store", "out-of-bounds", 1))) << ending;
        EXPECT_EQ(result.findings().size(), status == 128 + 9 ? 2U : 1U) << "only a crash is a finding";
    }
}

TEST_F(Exec, ChildProcessesAreChecked) {
    const ExecResult result =
        clcheck("exec", {"--", "sh", "-c", R"("$0" overrun 1 & "$0" overrun 2; wait)", LAYER_HOST});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.findings(), overruns(3));
}

TEST_F(Exec, TimeLimitStopsTheProgram) {
    const ExecResult result = clcheck("exec", {"--timeout", "0.1", "--", "sleep", "600"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr("time limit"));
}

TEST_F(Exec, NothingCheckedIsNeverAPass) {
    const auto expectUnable = [](const ExecResult& result, const char* cause) {
        EXPECT_EQ(result.status, 2) << cause;
        EXPECT_THAT(result.errors, HasSubstr(cause));
    };
    expectUnable(clcheck("exec", {"--", "true"}), "the layer never loaded");
    expectUnable(exec({"no-launch"}), "launched no kernel");
    expectUnable(exec({"overrun", "1"}, {"--kernels", "misspelt"}), "leave out every launch");
    expectUnable(clcheck("exec", {"--", path("missing")}), "cannot start");
    expectUnable(exec({"overrun", "1"}, {"--launches", "5-2"}), "--launches: '5-2'");
}

TEST_F(Exec, LoaderWithoutLayersOnThePathIsOverruled) {
    std::string loader = readFile(chooseLoader(""));
    for (std::size_t at = 0; (at = loader.find("OPENCL_LAYERS", at)) != std::string::npos;) {
        loader[at] = 'X';
    }
    writeFileAtomically(path("sdk/libOpenCL.so.1"), loader);
    writeFileAtomically(path("sdk/libOpenCL.so"), loader);
    const Words withSdk{"env", "LD_LIBRARY_PATH=" + path("sdk") + ":" + inheritedVariable("LD_LIBRARY_PATH")};
    const ExecResult result = exec({"dlopen"}, {}, withSdk);
    EXPECT_THAT(result.findings(), overruns(1));
    EXPECT_THAT(result.output, testing::StartsWith("same same "));
    // That loader need not find the chosen device.
    EXPECT_EQ(exec({"dlopen"}, {"--loader", "own"}, {"env", "-u", "CLCHECK_TEST_DEVICE", withSdk.back()}).status, 2);
}

TEST_F(Exec, DriversNamedInAVariableAreFoundOnce) {
    CLCHECK_TEST_USES_DEFAULT_DEVICE();
    const Words named{"env", "-u", "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES=libpocl.so.2"};
    std::filesystem::create_directory(path("no vendors"));
    Words alone = named;
    alone.push_back("OCL_ICD_VENDORS=" + path("no vendors"));
    EXPECT_THAT(exec({"platforms"}, {}, alone).output, testing::Eq("Portable Computing Language\n"));
    EXPECT_EQ(exec({"platforms"}, {}, named).output, exec({"platforms"}, {}, {"env", "-u", "OCL_ICD_VENDORS"}).output);
}

TEST_F(Exec, FiltersChooseKernelsAndLaunches) {
    const ExecResult later = exec({"overrun", "4"}, {"--kernels", "add_*", "--launches", "2,4-"});
    EXPECT_THAT(later.findings(), overruns(3));
    EXPECT_EQ(later.lastLine(), "clcheck: 1 kernel and 3 launches checked; 0 kernels and 2 launches not checked\n");
    EXPECT_EQ(exec({"overrun", "4"}, {"--launches", "1"}).status, 0);
    EXPECT_EQ(exec({"overrun", "1"}, {"--kernels=-add_one"}).runs.at(0).verdict, Verdict::Skipped);
}

TEST_F(Exec, ChecksCanBeTurnedOff) {
    const ExecResult result = exec({"initialise", "write", "48"}, {"--checks=-uninitialized"});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.findings(), IsEmpty());
}

TEST_F(Exec, WrittenSuppressionsSilenceOnlyWhatWasFound) {
    EXPECT_EQ(exec({"overrun", "1"}, {"--write-suppressions", path("known.toml")}).status, 1);
    const ExecResult again = exec({"overrun", "1"}, {"--suppressions", path("known.toml"), "--capture", path("cases")});
    EXPECT_EQ(again.status, 0) << again.errors;
    EXPECT_EQ(again.runs.at(0).silenced.size(), 1U);
    EXPECT_TRUE(std::filesystem::is_empty(path("cases")));
    EXPECT_EQ(exec({"initialise", "write", "48"}, {"--suppressions", path("known.toml")}).status, 1);
}

TEST_F(Exec, CachedBinaryIsPlainAndIsCheckedOnceItsSourceWasSeen) {
    EXPECT_THAT(exec({"cached-binary", path("saved")}).findings(), overruns(1));
    EXPECT_THAT(exec({"cached-binary", path("saved")}).findings(), overruns(1));
    const ProcessResult plain = runProcess({LAYER_HOST, "cached-binary", path("saved")});
    if (test::isCpu()) {
        EXPECT_THAT(plain.output, HasSubstr(" 62 63 64 96 ")) << "the plain kernel writes past the sub-buffer";
    }

    const ExecResult stranger =
        exec({"cached-binary", path("saved")}, {}, {"env", "CLCHECK_CACHE_DIR=" + path("empty")});
    EXPECT_EQ(stranger.status, 2);
    EXPECT_EQ(stranger.output, plain.output);
    EXPECT_THAT(stranger.findings(), ElementsAre("warning unchecked:0 x1"));
    EXPECT_EQ(stranger.lastLine(), "clcheck: 0 kernels and 0 launches checked; 1 kernel and 1 launch not checked\n");
}

}  // namespace
}  // namespace clcheck
