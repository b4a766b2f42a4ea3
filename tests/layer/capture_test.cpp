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

TEST_F(Capture, NamedLaunchesOfACorrectProgram) {
    EXPECT_EQ(exec({"bindings"}, {"--capture", path("cases"), "--capture-launches", "1,3"}).status, 0);
    EXPECT_THAT(readFile(path("cases/add_one-launch1/case.toml")), HasSubstr(R"(dst = { buffer = "src" })"));
    EXPECT_THAT(readFile(path("cases/add_one-launch3/case.toml")), HasSubstr("src = { null = true }"));
    const ExecResult replayed = clcheck("run", {path("cases")});
    EXPECT_EQ(replayed.status, 0) << replayed.output << replayed.errors;
    EXPECT_EQ(replayed.runs.size(), 2U);
}

}  // namespace
}  // namespace clcheck
