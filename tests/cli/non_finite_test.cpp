#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/cli/project.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class NonFinite : public Project {
protected:
    /// Each as its line, work-item, message and first note.
    static std::vector<std::string> originsIn(const RunResult& run) {
        std::vector<std::string> origins;
        for (const Finding& finding : run.findings) {
            if (finding.kind == Kind::NonFinite) {
                origins.push_back(fmt::format("{} in {}: {}; {}", finding.location.line, finding.workItem.value()[0],
                                              finding.message, finding.notes.at(0).message));
            }
        }
        return origins;
    }

    void writeInverseCase(const std::string& top, const std::string& output = "") const {
        write("k.cl", R"(kernel void invert(global const float* x, global float* t) {
            t[get_global_id(0)] = 1 / x[get_global_id(0)];
        }
        kernel void carry(global const float* t, global float* y) { y[get_global_id(0)] = t[get_global_id(0)] * 2; })");
        write("k.toml", top + R"(
            source = 'k.cl'
            global = [2]
            launches = [{ kernel = 'invert' }, { kernel = 'carry' }]
            [args]
            x = { values = [1, 0] }
            t = { shape = 2, role = 'scratch' }
            y = { shape = 2, role = 'out')" +
                            output + " }\n");
    }
};

TEST_F(NonFinite, EachOperationWhoseValueReachesAnOutputIsNamed) {
    write("k.cl", R"(float helper(float v) { return log(v); }
        typedef struct { int n; float w; } Record;
        kernel void k(global const float* x, global const float* mask, global float* y, global float4* v,
                      global Record* r, global ushort* h, global float* total) {
            local float parts[4];
            int i = get_global_id(0);
            float kept[3], sum = 0;
            kept[i % 3] = helper(x[i]);
            y[i] = kept[i % 3];
            for (int k = 0; k < 4; ++k) sum += exp(x[k]);
            y[4 + i] = exp(x[i]) / sum;
            y[8 + i] = mask[i] - fmax(mask[i], -INFINITY);
            v[i] = (2 / (float3)(x[i], 1, x[i])).yzzy;
            r[i] = (Record){-1, i < 3 ? 0 : pown(x[i] + 100, 30)};
            vstore_half(x[i] * 700, i, (global half*)h);
            parts[i] = 2e38f + x[i];
            barrier(CLK_LOCAL_MEM_FENCE);
            if (i == 0) *total = parts[1] + parts[2];
        })");
    write("k.toml", R"(source = 'k.cl'
        global = [4]
        local = [4]
        [args]
        x = { values = [1, 0, 100, 2] }
        mask = { values = [0, 0, 0, -inf] }
        y = { shape = 12, role = 'out' }
        v = { shape = 4, role = 'out' }
        r = { shape = 4, role = 'out' }
        h = { shape = 4, role = 'out' }
        total = { shape = 1, role = 'out' })");
    const RunResult result = run("k.toml", 0).at(0);
    EXPECT_THAT(originsIn(result),
                UnorderedElementsAre(
                    "1 in 1: log(0) is -inf, and that reaches `y`; it ends up in y[1], which is -inf",
                    "10 in 2: exp(100) is inf, and that reaches `y`; it ends up in y[6], which is NaN",
                    "11 in 2: exp(100) is inf, and that reaches `y`; it ends up in y[6], which is NaN",
                    "12 in 3: -inf - -inf is NaN, and that reaches `y`; it ends up in y[11], which is NaN",
                    HasSubstr("13 in 1: 2 / 0 is inf, and that reaches `v`; it ends up in v[1].y, which is inf"),
                    "14 in 3: pown(102, 30) is inf, and that reaches `r`; it ends up in r[3].w, which is inf",
                    "15 in 2: 70000 becomes inf as a `half`, and that reaches `h`; it ends up in h[2], which is inf",
                    HasSubstr("18 in 0: 2e+38 + 2e+38 is inf, and that reaches `total`")));
    EXPECT_EQ(result.causes.size(), 8);
}

TEST_F(NonFinite, WhatIsMeantOrDroppedIsSilent) {
    write("k.cl", R"(kernel void k(global const float* x, global float* y, global float* depth, float far) {
        float root = sqrt(-x[0]), largest = -INFINITY;
        for (int k = 0; k < x[1]; ++k) largest = fmax(largest, x[k]);
        y[0] = largest;
        y[1] = 1.0f / 0.0f + HUGE_VALF;
        y[2] = nan(0u);
        y[3] = log(0.0f);
        y[4] = x[2] * 2 + 1 / (1 + exp(x[0]));
        y[5] = root >= 0 ? root : NAN;
        y[6] = isnan(root) ? far : root;
        y[7] = (1 / (float2)(x[1], 1)).y - far;
        *depth = fmin(*depth, root);
        printf("once\n");
    })");
    write("k.toml", R"(source = 'k.cl'
        global = [1]
        [args]
        x = { values = [100, 0, -inf] }
        y = { shape = 8, role = 'out' }
        depth = { values = [inf], role = 'inout' }
        far = inf)");
    const RunResult result = run("k.toml", 0).at(0);
    EXPECT_THAT(originsIn(result), IsEmpty());
    EXPECT_EQ(result.kernelOutput, "once\n");
    EXPECT_FALSE(result.assumptions.contains("non-finite"));
}

TEST_F(NonFinite, TheFirstLaunchIsBlamedAlsoUnderFastMath) {
    for (const char* options : {"", "options = '-cl-fast-relaxed-math'"}) {
        writeInverseCase(options);
        const RunResult result = run("k.toml", 0).at(0);
        EXPECT_THAT(originsIn(result), ElementsAre(HasSubstr("2 in 1: 1 / 0 is inf, and that reaches `y`")));
        ASSERT_EQ(result.causes.size(), 1);
        EXPECT_THAT(result.causes[0].message, HasSubstr("reaches `y`"));
    }
}

TEST_F(NonFinite, IsNamedInAReferenceKernelThatSharesIt) {
    writeInverseCase("reference = 'naive.cl'");
    write("naive.cl", read("k.cl") + "\n");
    const RunResult result = run("k.toml", 0).at(0);
    ASSERT_THAT(originsIn(result), ElementsAre(HasSubstr("2 in 1: 1 / 0 is inf")));
    EXPECT_EQ(result.findings.at(0).location.file, "naive.cl");
}

TEST_F(NonFinite, CanBeExpectedLeftOutOrAllowed) {
    writeInverseCase("expect = [{ kind = 'non-finite', line = 2 }]");
    EXPECT_EQ(run("k.toml --strict", 0).at(0).findings.size(), 1);
    writeInverseCase("");
    EXPECT_EQ(run("k.toml --strict", 1).at(0).findings.size(), 1);
    EXPECT_THAT(run("k.toml --strict --checks -non-finite", 0).at(0).findings, IsEmpty());
    writeInverseCase("allow = ['non-finite']");
    EXPECT_EQ(run("k.toml --strict", 0).at(0).verdict, Verdict::Pass);
    writeInverseCase("", ", expected = [2, inf]");
    EXPECT_THAT(run("k.toml --strict", 0).at(0).findings, IsEmpty());
}

}  // namespace
}  // namespace clcheck
