#include "project.hpp"

namespace clcheck {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

/// Three rounds of `a` to `b` and back, then `a` to `result`: seven launches that each double. The one that `faulty`
/// numbers triples.
class Pipeline : public Project {
protected:
    Pipeline() {
        write("rounds.toml", R"toml(source = "scale.cl"
reference = "rounds.cpp"
global = [4]
[params]
faulty = 0
detail = 0
[args]
a = { values = [1, 2, 3, 4] }
b = { shape = 4, role = "scratch" }
result = { shape = 4, role = "out" }
n = 4
[[launches]]
repeat = 3
counter = "t"
launches = [
    { args = { src = "a", dst = "b", factor = "3 - min(1, (2 * t + 1 - faulty) * (2 * t + 1 - faulty))" } },
    { args = { src = "b", dst = "a", factor = "3 - min(1, (2 * t + 2 - faulty) * (2 * t + 2 - faulty))" } },
]
[[launches]]
args = { src = "a", dst = "result", factor = "3 - min(1, 7 - faulty)" })toml");
        write("rounds.cpp", R"(#include <clcheck/reference.hpp>
void reference(clcheck::Args& args) {
    const auto detail = args.param("detail");
    auto give = [&](const char* name, int launch) {
        for (int i = 0; i < 4; ++i) args.output<int>(name)[i] = (i + 1) << launch;
    };
    for (int launch = 1; launch <= 6 && (detail == 1 || detail == 2); ++launch) {
        give(launch % 2 == 1 ? "b" : "a", launch);
        if (detail == 2) args.checkpoint(launch % 2 == 1 ? "b" : "a");
    }
    if (detail >= 3) give("b", 3), args.checkpoint("b", detail);
    if (detail == 5) args.checkpoint("b");
    give("result", 7);
})");
    }

    RunResult runWith(int faulty, int detail, int status) {
        return run("rounds.toml --set faulty=" + std::to_string(faulty) + " --set detail=" + std::to_string(detail),
                   status)
            .at(0);
    }
};

auto isMismatch(const std::string& object, const std::string& launch, const std::string& note) {
    return AllOf(Field(&Finding::kind, Kind::Mismatch), Field(&Finding::object, object),
                 Field(&Finding::message, HasSubstr("after launch " + launch + ", of `scale`")),
                 Field(&Finding::notes, Contains(Field(&Note::message, HasSubstr(note)))));
}

TEST_F(Pipeline, OnlyBuffersThatTheReferenceFillsAreCompared) {
    EXPECT_EQ(runWith(0, 0, 0).outputs.size(), 1U);
    const RunResult all = runWith(0, 2, 0);
    EXPECT_EQ(all.outputs.size(), 3U);
    EXPECT_EQ(all.checkedLaunches, 7U);
    EXPECT_THAT(runWith(3, 0, 1).findings,
                ElementsAre(isMismatch("result", "7", "may be earlier, since no reference gives `a` after launch 6")));
}

TEST_F(Pipeline, IntermediateBuffersComeInTheOrderOfTheirLaunches) {
    EXPECT_THAT(runWith(6, 1, 1).findings,
                ElementsAre(isMismatch("a", "6", "launch 6 is the first that is known to diverge"),
                            isMismatch("result", "7", "follow from `a`, which is already wrong after launch 6")));
    EXPECT_THAT(runWith(7, 1, 1).findings, ElementsAre(isMismatch("result", "7", "is the first that diverges")));
}

TEST_F(Pipeline, CheckpointsNameTheLaunchWithinARepeat) {
    EXPECT_THAT(
        runWith(3, 2, 1).findings,
        ElementsAre(isMismatch("b@3", "3", "launch 3 is the first that diverges: all that it starts from is right"),
                    isMismatch("b", "5", "already wrong after launch 3"), isMismatch("a", "6", "after launch 3"),
                    isMismatch("result", "7", "after launch 3")));
}

TEST_F(Pipeline, ACheckpointMayNumberALaunchThatWritesTheBuffer) {
    EXPECT_THAT(runWith(0, 3, 0).findings, IsEmpty());
    EXPECT_THAT(runWith(0, 4, 1).findings.at(0).message,
                HasSubstr("launch 4 does not write `b`; the first that does is 1, and the last 5"));
    const Finding surplus = runWith(0, 5, 1).findings.at(0);
    EXPECT_THAT(surplus.message, HasSubstr("one checkpoint too many: `b` is written 3 times"));
    EXPECT_EQ(surplus.location.line, 12U);
}

}  // namespace
}  // namespace clcheck
