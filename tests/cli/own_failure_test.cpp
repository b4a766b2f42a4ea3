// What clcheck does when its own surroundings fail it.

#include "project.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class OwnFailures : public Project {
protected:
    OwnFailures() {
        writeScaleCase("scale.toml", R"([variants.overrun]
args.n = 4
[variants.compared]
reference = "reference.cpp")");
        writeReference("");
    }

    void writeReference(const std::string& firstStatement) {
        write("reference.cpp",
              "#include <clcheck/reference.hpp>\n#include <fstream>\n#include <unistd.h>\n"
              "void reference(clcheck::Args& args) {\n" +
                  firstStatement + R"(
    for (int i = 0; i < 3; ++i) args.output<int>("dst")[i] = 2 * args.input<int>("src")[i];
})");
    }

    /// `prefix` goes in front of the command, and `suffix` behind it.
    ProcessResult runVariant(const std::string& prefix, const std::string& variant, const std::string& suffix = "") {
        return shell(prefix + " clcheck run scale.toml --json results.json --variant " + variant + " " + suffix);
    }
};

TEST_F(OwnFailures, ChecksAndReferencesNeedNoCache) {
    write("no folder", "");
    const ProcessResult result = runVariant("CLCHECK_CACHE_DIR='no folder/cache'", "overrun --variant compared");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr("running without a cache"));
    EXPECT_THAT(kindsIn(results().at(0)), ElementsAre("out-of-bounds", "out-of-bounds"));
    EXPECT_EQ(results().at(1).verdict, Verdict::Pass);
}

TEST_F(OwnFailures, DamagedCacheEntriesAreMadeAgain) {
    ASSERT_EQ(runVariant("CLCHECK_CACHE_DIR=cache", "compared").status, 0);
    for (const std::string damage : {"truncate -s 40", "sed -i y/aeiou/eioua/"}) {
        ASSERT_EQ(shell("find cache/*/ -type f -exec " + damage + " {} +").status, 0);
        const ProcessResult result = runVariant("CLCHECK_CACHE_DIR=cache", "compared --strict");
        EXPECT_EQ(result.status, 0) << damage << result.output << result.errors;
    }
}

TEST_F(OwnFailures, AReferenceIsCompiledAgainForAnotherCompilerVersionOnly) {
    write("compiler", R"(if [ "$1" = --version ]; then cat version; else echo compiled >> log; exec c++ "$@"; fi)");
    for (const char* version : {"1", "1", "2"}) {
        write("version", version);
        ASSERT_EQ(runVariant("CLCHECK_CACHE_DIR=cache CXX='sh compiler'", "compared").status, 0);
    }
    EXPECT_EQ(read("log"), "compiled\ncompiled\n");
}

TEST_F(OwnFailures, TheCacheLosesItsOldestEntriesAndNothingElse) {
    const std::string oldEntry = "cache/instrumented/" + std::string(32, 'a');
    const std::string newEntry = "cache/instrumented/" + std::string(32, 'b');
    const std::string usersFile = "cache/references/thesis.txt";
    for (const std::string& file : {oldEntry, newEntry, usersFile}) {
        write(file, std::string(600'000, 'x'));
    }
    ASSERT_EQ(shell("touch -d yesterday " + oldEntry + " " + usersFile).status, 0);
    runVariant("CLCHECK_CACHE_DIR=cache CLCHECK_CACHE_MIB=1", "overrun");
    EXPECT_EQ(shell("ls " + oldEntry + " " + newEntry + " " + usersFile).output, newEntry + "\n" + usersFile + "\n");
    EXPECT_THAT(runVariant("CLCHECK_CACHE_MIB=lots", "overrun").errors, HasSubstr("CLCHECK_CACHE_MIB: 'lots'"));
}

TEST_F(OwnFailures, TheReferencesProcessIsForkedBeforeTheDriverLoads) {
    writeReference(R"(std::ifstream maps("/proc/self/maps");
        for (std::string line; std::getline(maps, line);) if (line.find("libpocl") != line.npos) throw 1;)");
    EXPECT_THAT(kindsIn(run("scale.toml --variant compared", 0).at(0)), IsEmpty());
}

TEST_F(OwnFailures, NothingThatAReferenceStartsOutlivesItsTimeLimit) {
    writeReference(R"(if (std::system("setsid sleep 600 & echo $! > pids; echo $$ >> pids; exec sleep 600")) {})");
    EXPECT_THAT(kindsIn(run("scale.toml --variant compared --timeout 2", 1).at(0)), ElementsAre("timeout"));
    EXPECT_EQ(shell("wc -l < pids; for pid in $(cat pids); do kill $pid && echo alive; done").output, "2\n");
}

TEST_F(OwnFailures, ClosedStreamsCostNeitherTheReportsNorTheStatus) {
    // Descriptor 4 becomes a pipe without a reader.
    const std::string prefix = "rm -f pipe results.json; mkfifo pipe; exec 3<>pipe 4>pipe 3<&-;";
    for (const char* streams : {">&4 2>&4", "<&- >&- 2>&-", ">/dev/full 2>/dev/full"}) {
        EXPECT_EQ(runVariant(prefix, "overrun", streams).status, 1) << streams;
        EXPECT_THAT(kindsIn(results().at(0)), ElementsAre("out-of-bounds", "out-of-bounds")) << streams;
        EXPECT_EQ(shell("rm pipe; mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; clcheck report --check results.json " +
                        std::string(streams))
                      .status,
                  1);
    }
}

TEST_F(OwnFailures, OutputThatIsLostIsNoSuccess) {
    const ProcessResult result = shell("clcheck run --list scale.toml > /dev/full");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("cannot write to standard output"));
}

TEST_F(OwnFailures, AMissingTemporaryFolderIsNotTheReferencesFault) {
    const ProcessResult result = runVariant("CLCHECK_CACHE_DIR=cache TMPDIR=missing", "compared");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("temporary folder"));
    EXPECT_THAT(result.errors, Not(HasSubstr("does not compile")));
}

}  // namespace
}  // namespace clcheck
