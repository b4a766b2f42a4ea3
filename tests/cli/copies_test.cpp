#include "project.hpp"
#include "reports/outcome.hpp"

namespace clcheck {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

/// `a` is doubled into `b`, whose ends go to `c` around two values of the host's. That is doubled into `a`.
class Copies : public Project {
protected:
    void writeCase(const std::string& top, const std::string& lastCopy = "from_offset = 3, to_offset = 3") {
        write("copies.toml", top + R"(
source = "scale.cl"
global = [4]
[params]
first = 2
[args]
a = { values = [1, 2, 3, 4], role = "inout", expected = [4, 14, 18, 16] }
b = { shape = 4, role = "scratch" }
c = { shape = 4, role = "scratch" }
middle = { values = [7, 9] }
n = 4
[[launches]]
args = { src = "a", dst = "b", factor = "first" }
[[launches]]
copy = { from = "b", to = "c", size = 1 }
[[launches]]
copy = { from = "middle", to = "c", to_offset = 1 }
[[launches]]
copy = { from = "b", to = "c", )" +
                                 lastCopy + R"( }
[[launches]]
args = { src = "c", dst = "a", factor = 2 }
)");
    }
};

TEST_F(Copies, MoveValuesAndWhetherTheyAreWritten) {
    writeCase("");
    EXPECT_THAT(kindsIn(run("copies.toml --local 2", 0).at(0)), IsEmpty());
    writeCase("", "size = 1");
    EXPECT_THAT(kindsIn(run("copies.toml", 1).at(0)), Contains("mismatch"));
    EXPECT_THAT(kindsIn(results().at(0)), Contains("uninitialized"));
}

TEST_F(Copies, AReferenceSeesTheHostsDataAndAMismatchLeadsBackThroughThem) {
    write("copies.py", R"(def reference(args):
    b = args.output("b")[...] = 2 * args.input("a")
    args.output("a")[...] = [2 * b[0], *(2 * args.input("middle")), 2 * b[3]]
)");
    writeCase("reference = 'copies.py'");
    EXPECT_THAT(kindsIn(run("copies.toml", 0).at(0)), IsEmpty());
    const RunResult wrong = run("copies.toml --set first=3", 1).at(0);
    ASSERT_THAT(kindsIn(wrong), ElementsAre("mismatch", "mismatch"));
    EXPECT_THAT(wrong.findings[1].notes, Contains(Field(&Note::message, HasSubstr("may follow from `b`"))));
}

TEST_F(Copies, AreRefusedWhereNoHostCouldMakeThem) {
    const auto refusalOf = [&](const std::string& keys) {
        writeCase("", keys);
        const ProcessResult result = shell("clcheck run copies.toml");
        EXPECT_EQ(result.status, 2);
        return result.errors;
    };
    EXPECT_THAT(refusalOf("to_offset = 1"),
                HasSubstr(":19: copy: 4 elements from 1 on do not lie in 'c', which has 4"));
    EXPECT_THAT(refusalOf("from_offset = 2, size = 3"), HasSubstr("do not lie in 'b'"));
    EXPECT_THAT(refusalOf("offset = 2"), HasSubstr("'offset'"));
}

class Refills : public Project {
protected:
    Refills() {
        write("ones.raw", std::string(8 * sizeof(int), '\1'));
        write("refill.toml", R"toml(source = "scale.cl"
global = ["round_up(n, 4)"]
local = [4]
[params]
n = 8
[args]
src = { type = "int", shape = "n", file = "ones.raw", refill = { range = [0, 9] } }
dst = { shape = "n", role = "out", expected = 0x02020202 }
factor = 2
n = "n"
)toml");
    }
};

TEST_F(Refills, TakeThePlaceOfTheFileAndOfExpectedAtOtherSizes) {
    const RunResult own = run("refill.toml --set n=8", 0).at(0);
    EXPECT_TRUE(wasCompared(own.outputs.at(0)));
    EXPECT_THAT(own.assumptions.at("mismatch"), HasSubstr("`src`"));
    for (const char* options : {"--set n=5", "--refill"}) {
        const RunResult other = run(std::string("refill.toml ") + options, 0).at(0);
        EXPECT_FALSE(wasCompared(other.outputs.at(0)));
        EXPECT_THAT(other.assumptions, IsEmpty());
    }
}

TEST_F(Refills, LetExploreFindWhatAUniformInputHides) {
    write("backwards.py", "def reference(args):\n    args.output('dst')[...] = 2 * args.input('src')[::-1]\n");
    write("refill.toml", "reference = 'backwards.py'\n" + read("refill.toml"));
    EXPECT_THAT(kindsIn(run("refill.toml", 0).at(0)), IsEmpty());
    EXPECT_EQ(shell("clcheck explore refill.toml --trials 2 --set n=8 --save saved/found.toml").status, 1);
    EXPECT_THAT(kindsIn(run("saved/found.toml", 1).at(0)), ElementsAre("mismatch"));
}

}  // namespace
}  // namespace clcheck
