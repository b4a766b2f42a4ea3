#include <cstring>

#include "core/data/npy.hpp"
#include "exec_fixture.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Capture : public Exec {
protected:
    void expectSameFindingsInReplay(const Words& scenario, const std::string& expected) {
        const ExecResult captured = exec(scenario, {"--capture", path("my cases")});
        ASSERT_THAT(captured.findings(), ElementsAre(HasSubstr(expected))) << captured.errors;
        const ExecResult replayed = clcheck("run", {path("my cases")});
        EXPECT_EQ(replayed.status, 1) << replayed.errors;
        EXPECT_EQ(replayed.findings(), captured.findings()) << replayed.output;
    }
};

TEST_F(Capture, SubBuffer) {
    expectSameFindingsInReplay({"overrun", "1"}, errorAt("store", "out-of-bounds", 1));
}

TEST_F(Capture, PartlyInitialisedBufferBehindAUserEvent) {
    expectSameFindingsInReplay({"user-event", "60"}, errorAt("load", "uninitialized", 4));
}

TEST_F(Capture, OverlappingSubBuffers) {
    expectSameFindingsInReplay({"overlap"}, "error race");
}

TEST_F(Capture, ImageSamplerAndScalar) {
    expectSameFindingsInReplay({"image", "14"}, errorAt("pixel", "out-of-bounds", 2));
}

TEST_F(Capture, LinkedUnitsWithAnEmbeddedHeader) {
    expectSameFindingsInReplay({"linked", "2"}, "error out-of-bounds:3 x2");
}

TEST_F(Capture, HeaderThatIsGone) {
    expectSameFindingsInReplay({"changing-header", path(""), "64"}, "error out-of-bounds:2 x1");
}

TEST_F(Capture, OnlyTheFirstFaultyLaunchAndNothingIsOverwritten) {
    writeFileAtomically(path("cases/add_one/case.toml"), "edited");
    EXPECT_THAT(exec({"overrun", "3"}, {"--capture", path("cases")}).errors, HasSubstr("cases/add_one-2"));
    EXPECT_EQ(readFile(path("cases/add_one/case.toml")), "edited");
    EXPECT_THAT(readFile(path("cases/add_one-2/case.toml")), HasSubstr("Launch 2 of add_one"));
    EXPECT_FALSE(std::filesystem::exists(path("cases/add_one-3")));
}

TEST_F(Capture, SaysWhyItSavedNothing) {
    EXPECT_THAT(exec({"bindings"}, {"--capture", path("cases")}).errors, HasSubstr("no launch had a fault"));
}

TEST_F(Capture, NamedLaunchesOfACorrectProgram) {
    EXPECT_EQ(exec({"bindings"}, {"--capture", path("cases"), "--capture-launches", "1,3"}).status, 0);
    EXPECT_THAT(readFile(path("cases/add_one-launch1/case.toml")), HasSubstr(R"(dst = { buffer = "src" })"));
    EXPECT_THAT(readFile(path("cases/add_one-launch3/case.toml")), HasSubstr("src = { null = true }"));
    const ExecResult replayed = clcheck("run", {path("cases")});
    EXPECT_EQ(replayed.status, 0) << replayed.output << replayed.errors;
    EXPECT_EQ(replayed.runs.size(), 2U);
}

class CapturedRange : public Exec {
protected:
    /// Replays the capture, and gives the two halves of the buffer that the last launches of `chain` fill.
    std::vector<int> replayedPool(const Words& options, const std::string& name, std::uint64_t launches) {
        Words all{"--capture", path(name)};
        all.insert(all.end(), options.begin(), options.end());
        EXPECT_EQ(exec({"chain"}, all).status, 0);
        const auto folder = std::filesystem::directory_iterator(path(name))->path();
        caseText = readFile(folder / "case.toml");
        const ExecResult replayed = clcheck("run", {folder, "--save-outputs", path("saved")});
        EXPECT_EQ(replayed.status, 0) << replayed.output << replayed.errors << caseText;
        EXPECT_EQ(replayed.runs.at(0).checkedLaunches, launches);
        const auto saved = folder.filename().string() + "." + replayed.runs.at(0).outputs.back().name + ".npy";
        const Array pool = decodeNpy(readFile(path("saved/" + saved)));
        std::vector<int> values(pool.elementCount());
        std::memcpy(values.data(), pool.bytes.data(), pool.bytes.size());
        return {values.at(5), values.at(64 + 5)};
    }

    std::string caseText;
};

TEST_F(CapturedRange, ABufferKeepsItsNameWhenTheHostChangesIt) {
    EXPECT_THAT(replayedPool({"--capture-range", "1-"}, "all", 5), ElementsAre(5 + 2 + 10 + 1, 101));
    EXPECT_THAT(caseText, HasSubstr(R"(copy = { from = "dst-2", to = "dst" })"));
    EXPECT_THAT(caseText, testing::Not(HasSubstr(R"(to = "src")")));
    EXPECT_THAT(caseText, HasSubstr(R"(dst = { type = "int", shape = 64, role = "scratch" })"));
}

TEST_F(CapturedRange, StartsFromWhatEarlierLaunchesLeftAlsoWithoutWaiting) {
    EXPECT_THAT(replayedPool({"--capture-range", "3-5", "--no-wait"}, "last", 3), ElementsAre(5 + 2 + 10 + 1, 101));
}

TEST_F(CapturedRange, SaysWhatItLacks) {
    EXPECT_THAT(exec({"chain"}, {"--capture", path("none"), "--capture-range", "9-12"}).errors,
                HasSubstr("nothing was captured"));
    EXPECT_THAT(exec({"chain"}, {"--capture", path("some"), "--capture-range", "1-", "--launches", "1"}).errors,
                HasSubstr("the capture lacks the unchecked launches of add_one, first launch 2"));
}

TEST_F(CapturedRange, IsOneRangeWithAFolder) {
    for (const Words& options : {Words{"--capture-range", "1-2"},
                                 {"--capture", path("out"), "--capture-range", "1-2,4"},
                                 {"--capture", path("out"), "--capture-range", "3-2"},
                                 {"--capture", path("out"), "--capture-range", "1-2", "--capture-launches", "1"}}) {
        const ExecResult result = exec({"chain"}, options);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.errors, HasSubstr("--capture-range"));
    }
}

}  // namespace
}  // namespace clcheck
