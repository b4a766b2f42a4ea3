#include "project.hpp"

namespace clcheck {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// One kernel for all, since each build takes seconds. `mode` picks its part.
class Fuzzing : public Project {
protected:
    Fuzzing() {
        write("parse.cl", R"(__constant uchar tag[4] = {0x89, 'P', 'N', 'G'};
__kernel void parse(__global const uchar* bytes, __global const uint* words, __global int* dst, int mode) {
    if (mode == 0) {
        for (int k = 0; k < 4; ++k)
            if (bytes[9 + k] != tag[k]) return;
        if ((bytes[20] << 16 | bytes[21] << 8 | bytes[22]) != 0xc0ffee) return;
        if (words[3] != 0xdeadbeef) return;
        switch (words[4]) {
            case 70001: dst[bytes[23]] = 1;
        }
    }
    for (int i = 0; mode == 1 && i < 8; ++i) dst[words[i]] = 1;
    for (int i = 0; mode == 2 && i < 64; ++i) dst[bytes[i]] = 1;
    if (mode == 3) dst[0] = words[0] == 5 ? 1 : 0;
})");
        write("zeros.raw", std::string(64, '\0'));
    }

    void writeCase(int mode, const std::string& words, const std::string& more = "",
                   const std::string& dst = "shape = 4, fill = 0") const {
        write("parse.toml", "source = 'parse.cl'\nglobal = 1\nlocal = 1\n" + more +
                                "\n[args]\nbytes = { file = 'zeros.raw' }\nwords = { " + words +
                                " }\ndst = { role = 'inout', " + dst + " }\nmode = " + std::to_string(mode) + "\n");
    }

    [[nodiscard]] ProcessResult explore(const std::string& options) const {
        return shell("clcheck explore parse.toml --json results.json --budget 600 " + options);
    }
};

TEST_F(Fuzzing, FindsMagicNumbersFromZerosAndKeepsTheContents) {
    writeCase(0, "values = [0, 0, 0, 0, 0, 0, 0, 0]");
    const ProcessResult found = explore("--save saved/found.toml");
    ASSERT_EQ(found.status, 1) << found.output << found.errors;
    const RunResult result = results().at(0);
    EXPECT_EQ(result.reproduce,
              "clcheck run parse.toml --put 'bytes[9]=137,80,78,71' --put 'bytes[20]=192,255,238,4' --put "
              "'words[3]=3735928559,70001'");
    EXPECT_THAT(result.search->changes, testing::Contains(HasSubstr("[4] from 0 to 70001")));
    EXPECT_EQ(shell(result.reproduce).status, 1);
    EXPECT_THAT(kindsIn(run("saved/found.toml", 1).at(0)), ElementsAre("out-of-bounds"));

    EXPECT_EQ(explore("").status, 1);
    EXPECT_EQ(results().at(0).search->inputs, result.search->inputs);
}

TEST_F(Fuzzing, AMarkIsAlsoTriedWhereTheDataEnds) {
    write("parse.cl", R"(kernel void parse(global const uchar* bytes, global int* dst) {
    int i = get_global_id(0);
    dst[i] = i + 4 < 400 && bytes[i] == 0 && bytes[i + 1] == 0 && bytes[i + 2] == 1 ? bytes[i + 5] : -1;
})");
    write("text.raw", std::string(400, 'x'));
    write("parse.toml",
          "source = 'parse.cl'\nglobal = 400\nargs.bytes.file = 'text.raw'\n"
          "args.dst = { shape = 400, role = 'out' }\n");
    for (const char* seed : {"3", "4", "5"}) {
        EXPECT_THAT(explore(std::string("--seed ") + seed).output, HasSubstr("--put 'bytes[395]=0,0,1'")) << seed;
    }
}

TEST_F(Fuzzing, DigitsThatOnlyTinyOutputsLoseAreANote) {
    write("parse.cl", R"(kernel void gelu(global const float* x, global float* y) {
    int i = get_global_id(0);
    y[i] = 0.5f * x[i] * (1 + erf(x[i] * M_SQRT1_2_F));
})");
    write("gelu.py", R"(import math
def reference(args):
    args.output("y")[...] = [0.5 * x * math.erfc(-x / 2**0.5) for x in args.input("x").tolist()]
)");
    write("parse.toml",
          "source = 'parse.cl'\nreference = 'gelu.py'\nglobal = 'n'\nparams.n = { value = 64, range = [1, 64] }\n"
          "args.x = { shape = 'n', range = [-6, 12] }\nargs.y = { shape = 'n', role = 'out' }\n");
    const ProcessResult search = explore("--trials 1000");
    EXPECT_EQ(search.status, 0) << search.output;
    EXPECT_THAT(search.output, HasSubstr("tiny outputs that lose digits"));
}

TEST_F(Fuzzing, IndicesAreNoFreeNumbersUnlessTheCaseSaysSo) {
    const std::string indices = "values = [3, 0, 2, 1, 1, 0, 3, 2]";
    for (const int mode : {1, 2}) {
        writeCase(mode, indices);
        const ProcessResult search = explore("--trials 300");
        EXPECT_EQ(search.status, 0) << search.output << search.errors;
        EXPECT_THAT(search.output, HasSubstr("no failure in 301 inputs"));
    }
    EXPECT_THAT(results().at(0).search->notes,
                testing::Contains(AllOf(HasSubstr("`bytes`"), HasSubstr("not counted"))));

    writeCase(1, "shape = 8, fill = { indices_of = 'dst' }");
    EXPECT_EQ(explore("--trials 300").status, 0);
    writeCase(1, indices + ", shape = 8, refill = { range = [0, 4] }");
    EXPECT_EQ(explore("--trials 300").status, 1);
}

TEST_F(Fuzzing, LiteralExpectedValuesAndCapturedDataStayWithTheirInput) {
    writeCase(3, "values = [5, 7]", "", "expected = [1]");
    EXPECT_EQ(explore("--trials 50").status, 0);

    writeCase(0, "values = [0, 0, 0, 0, 0]", "title = 'Launch 1 of parse, captured on some device'");
    const ProcessResult search = explore("");
    EXPECT_EQ(search.status, 0);
    EXPECT_THAT(search.output, AllOf(HasSubstr("no failure in 1 input; the case allows no others"),
                                     HasSubstr("the contents of bytes stay")));
}

TEST_F(Fuzzing, AHandfulOfInputsIsInconclusive) {
    write("few.toml", R"toml(source = "scale.cl"
global = "n"
local = 1
constraints = ["n * n == 64"]
params = { n = 8 }
args = { src = { shape = "n", fill = 1 , refill = false }, dst = { shape = "n", role = "out" }, factor = 2, n = "n" }
)toml");
    const ProcessResult search = shell("clcheck explore few.toml --json results.json --budget 600");
    EXPECT_EQ(search.status, 2) << search.output << search.errors;
    EXPECT_THAT(search.output, HasSubstr("inconclusive: only 1 input ran, since no other legal input was found"));
    EXPECT_EQ(results().at(0).verdict, Verdict::Skipped);
}

TEST_F(Fuzzing, TheFewNumbersLikeASampleAreNotAllThereAre) {
    write("tree.cl", "kernel void depth(global const int* parent, global int* dst) { dst[0] = parent[parent[2]]; }");
    write("tree.toml",
          "source = 'tree.cl'\nglobal = 1\nlocal = 1\n"
          "args = { parent = { values = [0, 0, 1] }, dst = { shape = 1, role = 'out' } }\n");
    const ProcessResult search = shell("clcheck explore tree.toml --json results.json --budget 600");
    EXPECT_EQ(search.status, 2) << search.output << search.errors;
    EXPECT_THAT(search.output, HasSubstr("since it kept to numbers like those in `parent`"));
    EXPECT_THAT(results().at(0).search->notes, testing::Contains(HasSubstr("`parent` ascend")));
}

TEST_F(Fuzzing, WhatTheCasePutsStays) {
    write("text.cl", R"(kernel void measure(global const uchar* text, global int* dst) {
    int end = 0;
    while (text[end] != 0) ++end;
    dst[0] = end;
})");
    write("text.toml",
          "source = 'text.cl'\nglobal = 1\nlocal = 1\n[args]\n"
          "text = { shape = 16, range = [0, 255], put = { 15 = [0] } }\n"
          "dst = { shape = 1, role = 'out' }\n");
    const ProcessResult search = shell("clcheck explore text.toml --budget 600 --trials 500");
    EXPECT_EQ(search.status, 0) << search.output << search.errors;
}

TEST_F(Fuzzing, OneReferenceServesManyInputsAndItsCrashIsAFailure) {
    write("many.py", R"(import os
def reference(args):
    with open("interpreters.txt", "a") as file:
        print(os.getpid(), file=file)
    if args.param("n") == 3 * args.param("k") + 700 and args.param("k") > 40:
        os.abort()
    args.output("dst")[...] = 2 * args.input("src")
)");
    write("many.toml", R"toml(source = "scale.cl"
reference = "many.py"
global = "n"
local = 1
constraints = ["n == 3 * k + 700"]
params = { n = 703, k = { value = 1, range = [1, 40] } }
args = { src = { shape = "n", range = [0, 9] }, dst = { shape = "n", role = "out" }, factor = 2, n = "n" }
)toml");
    const ProcessResult clean = shell("clcheck explore many.toml --json results.json --budget 600 --trials 60");
    ASSERT_EQ(clean.status, 0) << clean.output << clean.errors;
    const SearchSummary search = *results().at(0).search;
    EXPECT_EQ(search.builds, 1);
    EXPECT_GE(search.params.at(0).values, 10);
    EXPECT_EQ(search.linesReached, search.lines);
    // The case's own input, the search and the other group size.
    EXPECT_LE(std::stoi(shell("sort -u interpreters.txt | wc -l").output), 3);

    ASSERT_EQ(shell("sed -i 's/1, 40/1, 400/' many.toml").status, 0);
    const ProcessResult crash = shell("clcheck explore many.toml --json results.json --budget 600");
    EXPECT_THAT(kindsIn(results().at(0)), ElementsAre("crash"));
    EXPECT_THAT(crash.output, HasSubstr("--set k=41 --set n=823"));
}

}  // namespace
}  // namespace clcheck
