#include "project.hpp"

namespace clcheck {
namespace {

class Guesses : public Project {
protected:
    /// The case that `init` writes for a kernel with these parameters and this body, in which x and y are the ids.
    std::string caseFor(const std::string& parameters, const std::string& body) {
        const std::string name = "k" + std::to_string(++count_);
        const bool testsY = body.find("y <") != std::string::npos || body.find("y >") != std::string::npos;
        const std::string ids = !testsY ? "" : ", y = get_global_id(1)";
        write(name + ".cl", "kernel void k(" + parameters + ") {\nint x = get_global_id(0)" + ids + ";\n" + body + "}");
        const ProcessResult result = shell("clcheck init " + name + ".cl && clcheck run --list " + name + ".toml");
        EXPECT_EQ(result.status, 0) << result.errors;
        EXPECT_THAT(result.output, testing::Not(testing::HasSubstr("does not build")));
        return read(name + ".toml");
    }

    void expectGuesses(const std::string& parameters, const std::string& body, const std::vector<std::string>& parts) {
        const std::string text = caseFor(parameters, body);
        for (const std::string& part : parts) {
            EXPECT_THAT(text, testing::HasSubstr(part));
        }
    }

    static std::string guessNoteOf(const RunResult& run, Kind kind) {
        const auto finding = std::ranges::find(run.findings, kind, &Finding::kind);
        if (finding == run.findings.end()) {
            return "no such finding";
        }
        const auto note = std::ranges::find(finding->notes, NoteRole::Guess, &Note::role);
        return note == finding->notes.end() ? "" : note->message;
    }

private:
    int count_ = 0;
};

TEST_F(Guesses, ShapesAreProductsOfTheSizesThatIndicesUse) {
    expectGuesses("global float* a, global float* b, global float* c, int p, int q, int s, int lda",
                  "if (x < q && y < p) for (int k = 0; k < s; ++k) c[y * q + x] += a[y * lda + k] * b[k * q + x];",
                  {R"(shape = ["p", "s"], pitch = "lda")", R"(shape = ["s", "q"] })", R"(["p", "q"], role = "inout")",
                   R"-(["round_up(q, group)", "round_up(p, group)"])-", "p = 53", "q = 37", "s = 43"});
    expectGuesses("global uchar* rgb, constant int* mask, global int* out, int w, int h, int v",
                  "if (x >= w || y >= h) return;\n"
                  "for (int j = -v; j <= v; ++j) for (int i = -v; i <= v; ++i) {\n"
                  "int at = x + i; if (at < 0) at = 0; if (at >= w) at = w - 1;\n"
                  "out[(y + 1) * (w + 2) + x + 1] += rgb[(clamp(y + j, 0, h - 1) * w + at) * 3 + 1] *\n"
                  "mask[(j + v) * (2 * v + 1) + i + v] + out[(y + 2) * (w + 2) + x]; }",
                  {R"(["h", "w", 3])", R"(["2 * v + 1", "2 * v + 1"])", R"(["h + 2", "w + 2"])", "v = 2"});
    expectGuesses("global int* in, global int* sums, local int* tree, int n",
                  "int l = get_local_id(0); tree[l] = x < n ? vload4(x, in).x : 0; barrier(CLK_LOCAL_MEM_FENCE);\n"
                  "if (l == 0) sums[get_group_id(0)] = tree[0];",
                  {R"(shape = "4 * n")", R"(shape = "round_up(n, group) / group")", R"(local = "4 * group")"});
}

TEST_F(Guesses, NoSizeGrowsToFitAMistake) {
    expectGuesses("global float* a, global float* b, global float* c, int n", "if (x <= n) c[x] = a[x + 1] + b[x - 1];",
                  {R"(a = { type = "float", shape = "n" })", R"(b = { type = "float", shape = "n" })",
                   R"(c = { type = "float", shape = "n",)"});
    expectGuesses("global float* a, int m, int n", "if (x < n && y < m) a[y * m + x] = 0;",
                  {R"(shape = ["m", "n"])", "its rows are m apart, but the index along them goes up to n"});
}

TEST_F(Guesses, NoSizeGrowsByOneForAnIndexThatReachesItsCount) {
    for (const std::string index : {"n - x", "min(x + 1, n)", "x + 1 > n ? n : x + 1", "clamp(x + 1, 0, n)"}) {
        expectGuesses("global float* a, global float* c, int n", "if (x < n) c[x] = a[" + index + "];",
                      {R"(a = { type = "float", shape = "n" })"});
    }
    expectGuesses("global float* a, global float* c, int w, int h",
                  "if (x < w && y < h) c[y * w + x] = a[(h - y) * w + x];",
                  {R"(a = { type = "float", shape = ["h", "w"] })"});
    // A total behind the elements is no mistake.
    expectGuesses("global float* a, int n", "if (x < n) a[x] = 0; if (x == 0) a[n] = 1;", {R"(shape = "n + 1")"});
}

TEST_F(Guesses, BytesKeepTheirRangeForATableThatIsOneShort) {
    write("lut.cl", R"(kernel void lut(global const uchar* in, global int* out, int n) {
    int table[255];
    for (int k = 0; k < 255; ++k) table[k] = k;
    if (get_global_id(0) < n) out[get_global_id(0)] = table[in[get_global_id(0)]];
})");
    EXPECT_THAT(kindsIn(run("lut.cl --set n=5000", 1).at(0)), testing::ElementsAre("out-of-bounds"));
}

TEST_F(Guesses, ABarrierThatSpareWorkItemsMissNamesTheLaunch) {
    write("early.cl", R"(kernel void early(global int* a, local int* tile, int n) {
    if (get_global_id(0) >= n) return;
    tile[get_local_id(0)] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = tile[0];
})");
    EXPECT_THAT(guessNoteOf(run("early.cl", 1).at(0), Kind::BarrierDivergence),
                testing::AllOf(testing::HasSubstr("the global size"), testing::HasSubstr("the group size")));
}

TEST_F(Guesses, ASizeThatNothingStatesIsMarkedAsBlind) {
    expectGuesses("global float* a, global float* b, global float* c", "c[x] = a[x + 1] + b[(int)c[x]];",
                  {R"(guessed_blindly = ["a", "b"])"});
}

TEST_F(Guesses, TilesGiveTheGroupAndOnlyUntestedOnesNeedMultiples) {
    const std::string parameters = "global float* a, global float* c, int m, int n";
    const auto body = [](const std::string& test) {
        return "local float tile[12][12]; int i = get_local_id(0), j = get_local_id(1);\n"
               "for (int t = 0; t < n; t += 12) if (y < m" +
               test + ") tile[j][i] = a[y * n + t + i]; c[0] = tile[0][0];";
    };
    expectGuesses(parameters, body(""), {"local = [12, 12]", "seems to need a multiple of 12"});
    EXPECT_THAT(caseFor(parameters, body(" && t + i < n")), testing::Not(testing::HasSubstr("need a multiple")));
}

TEST_F(Guesses, LoadedIndicesGetValidContents) {
    expectGuesses(
        "global int* from, global int* to, global int* table, global int* out, global uchar* bytes, "
        "global int* bins, global int* lengths, global int* ell, int n",
        "if (x >= n) return; out[to[x]] = table[from[x]]; atomic_inc(&bins[bytes[x] >> 2]);\n"
        "for (int i = 0; i < lengths[x]; ++i) ell[i * n + x] = 0;",
        {R"(fill = { indices_of = "table" })", R"(fill = "iota", range = [0, "n - 1"])",
         R"(shape = 64, role = "inout", fill = 0)", R"(range = [0, "longest"])", R"(["longest", "n"])"});
}

TEST_F(Guesses, ABareSparseProductShowsItsFaultAndNoOther) {
    write("my spmv.cl", R"(kernel void other(global int* a) { a[0] = 1; }
kernel void spmv(int rows, global const int* starts, global const int* columns, global const float* values,
                 global const float* x, global float* y) {
    int row = get_global_id(0);
    if (row >= rows) return;
    float sum = 0;
    for (int j = starts[row]; j TEST starts[row + 1]; j++) sum += values[j] * x[columns[j]];
    y[row] = sum;
})");
    const std::string files = shell("ls").output;
    const ProcessResult right = shell("clcheck run 'my spmv.cl' --kernel spmv --options '-DTEST=<' --strict");
    EXPECT_EQ(right.status, 0) << right.output << right.errors;
    EXPECT_THAT(right.output, testing::HasSubstr(R"(shape = "rows + 1", fill = { offsets_into = "values" })"));
    EXPECT_EQ(shell("ls").output, files);

    const auto runs = run("'my spmv.cl' --options '-DTEST=<=' --set entries=40", 1);
    ASSERT_EQ(runs.size(), 2U);
    EXPECT_THAT(runs[0].findings, testing::IsEmpty());
    EXPECT_THAT(kindsIn(runs[1]), testing::Each("out-of-bounds"));
    EXPECT_EQ(runs[1].findings.at(0).location.line, 7U);
    EXPECT_THAT(guessNoteOf(runs[1], Kind::OutOfBounds), testing::HasSubstr("the size of `values` [40]"));
    EXPECT_THAT(shell(runs[1].reproduce).output, testing::HasSubstr("read element 40 of `values`"));
}

TEST_F(Guesses, OnlyFindingsThatAGuessCanCauseNameIt) {
    write("faults.cl", R"(kernel void faults(global const int* in, global int* out, global const int* table, int n) {
    local int shared[1];
    int own[2] = {0, 0}, i = get_global_id(0);
    shared[0] = i;
    if (i < n - 1) out[i] = in[i] + own[i % 3];
})");
    ASSERT_EQ(shell("clcheck init faults.cl").status, 0);
    const RunResult guessed = run("faults.toml", 1).at(0);
    EXPECT_THAT(guessNoteOf(guessed, Kind::Race), testing::HasSubstr("guessed: the group size"));
    EXPECT_EQ(guessNoteOf(guessed, Kind::OutOfBounds), "");
    EXPECT_THAT(guessNoteOf(guessed, Kind::UnwrittenOutput), testing::HasSubstr("only a warning: the size of `out`"));
    EXPECT_EQ(shell("clcheck run faults.toml --checks unwritten-output").status, 0);

    ASSERT_EQ(shell("sed -i '/^guessed/d' faults.toml").status, 0);
    EXPECT_EQ(guessNoteOf(run("faults.toml --checks unwritten-output", 1).at(0), Kind::UnwrittenOutput), "");
}

}  // namespace
}  // namespace clcheck
