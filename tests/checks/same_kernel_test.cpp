// The checked kernel is the user's kernel: whatever the driver makes of a source, both give the same numbers.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/support/files.hpp"
#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// What one work-item leaves in `count` zeros, if that is the same checked and plain, and there is no finding.
std::vector<cl_int> agreedResult(const ProgramSource& source, std::size_t count) {
    TestKernel kernel(source);
    const BufferArgument checked = kernel.buffer(std::vector<cl_int>(count));
    const BufferArgument plain = kernel.buffer(std::vector<cl_int>(count));
    EXPECT_EQ(listed(kernel.runChecked({checked}, flatRange(1, 1)).findings), "");
    kernel.runPlain({plain}, flatRange(1, 1));
    EXPECT_EQ(kernel.contents<cl_int>(checked.buffer), kernel.contents<cl_int>(plain.buffer));
    return kernel.contents<cl_int>(checked.buffer);
}

std::vector<cl_int> agreedResult(const std::string& text, std::size_t count, const std::string& options = "") {
    return agreedResult({{.path = "test.cl", .text = text, .options = options}}, count);
}

/// A kernel that sets one element for each condition that holds, after one that it always sets.
void expectSameBranches(const std::string& preamble, const std::vector<std::string>& conditions,
                        const std::string& options = "") {
    std::string text = preamble + "\nkernel void run(global int *out) {\nout[0] = 1;\n";
    for (std::size_t index = 0; index < conditions.size(); ++index) {
        text += conditions[index] + "\nout[" + std::to_string(index + 1) + "] = 1;\n#endif\n";
    }
    EXPECT_EQ(agreedResult(text + "}\n", conditions.size() + 1, options).front(), 1);
}

TEST(SameKernel, ConditionalsSeeTheDriversMacros) {
    expectSameBranches(
        "",
        {"#ifdef POCL_DEVICE_ADDRESS_BITS", "#ifndef __SSE2__", "#if defined(cl_khr_int64)", "#if __FINITE_MATH_ONLY__",
         "#if CLK_GLOBAL_MEM_FENCE", "#if FP_ILOGB0 < 0", "#if CLK_ADDRESS_CLAMP == 4",
         "#if 0\n#elif __clang_major__ > 14", "#ifdef sin", "#ifdef as_int", "#ifdef __kernel", "#ifdef __SPIR__",
         "#ifdef M_PI", "#ifdef __linux__", "#if INT_MAX > 5"},
        "-cl-finite-math-only");
}

TEST(SameKernel, MacrosAreFollowedThroughOthers) {
    expectSameBranches("#define WIDTH BITS\n#define JOIN(a, b) a##b\n#define HAS(name) __has_builtin(name)",
                       {"#if WIDTH == 64", "#if JOIN(__SS, E__)", "#if HAS(__builtin_ia32_pause)",
                        "#if __has_builtin(__builtin_expect)", "#if __has_attribute(no_such_thing)",
                        "#if __has_extension(c_static_assert)",
                        "#ifdef __x86_64__\n#if __SIZEOF_LONG__ == 8\nout[0] = 1;\n#else\nout[0] = 2;\n#endif"},
                       "-DBITS=POCL_DEVICE_ADDRESS_BITS");
}

TEST(SameKernel, MacrosInCodeHaveTheDriversValue) {
    const auto values = agreedResult(R"(
        #ifndef mad24
        #define mad24(a, b, c) ((a) * (b) + (c))
        #endif
        #if !CLK_LOCAL_MEM_FENCE
        #error
        #endif
        kernel void run(global int *out) {
            out[0] = mad24(out[0] + 2, 3, 1);
            barrier(CLK_LOCAL_MEM_FENCE);
            out[1] = __FINITE_MATH_ONLY__ + 10 * __OPENCL_C_VERSION__;
            out[2] = sizeof(__VERSION__);
            out[3] = __FILE__[0] == '/';
            out[4] = __LINE__;
            out[5] = __COUNTER__ - __COUNTER__;
        })",
                                     6, "-cl-finite-math-only");
    EXPECT_THAT(values, ElementsAre(7, testing::_, testing::_, testing::_, 14, -1));
}

bool isPocl() {
    return TestKernel("kernel void run(void) {}").device().getInfo<CL_DEVICE_VERSION>().find("PoCL") !=
           std::string::npos;
}

TEST(SameKernel, AMacroThatOnlyTheDriverHasCanStandInCode) {
    if (!isPocl()) {
        GTEST_SKIP() << "the macro is PoCL's";
    }
    EXPECT_THAT(agreedResult("kernel void run(global int *out) { out[0] = POCL_DEVICE_ADDRESS_BITS; }", 1),
                ElementsAre(8 * sizeof(void*)));
}

TEST(SameKernel, DefinitionsKeepTheirQuotes) {
    // NVIDIA drops single quotes, so there `A` is 0.
    EXPECT_THAT(agreedResult("kernel void run(global int *out) { out[0] = A; out[1] = SUM(A); }", 2,
                             R"(-DA='0' -D B=10 -D SUM(x)="max(x, B) + ONE" -DONE=1)"),
                testing::AnyOf(ElementsAre(48, 49), ElementsAre(0, 11)));
    if (isPocl()) {
        EXPECT_THAT(
            agreedResult("kernel void run(global int *out) { out[0] = A; out[1] = B; }", 2, R"(-DA='0' -D B='\n')"),
            ElementsAre(48, 10));
    }
}

TEST(SameKernel, FunctionsKnowTheirNames) {
    EXPECT_THAT(agreedResult(R"(
        int helper(void) { char copy[sizeof __FUNCTION__]; return sizeof copy; }
        kernel void run(global int *out) {
            out[0] = sizeof(__func__);
            out[1] = __func__[out[1] + 1];
            out[2] = helper();
            out[3] = __PRETTY_FUNCTION__[5];
        })",
                             4),
                ElementsAre(4, 'u', 7, testing::_));
}

/// Fused, the product keeps a bit that rounding would lose.
constexpr const char* fusionTest =
    "#define FUSED(to) { float x = 1.000244140625f + to, p = 1.00048828125f + to; to = x * x - p != 0; }\n";

TEST(SameKernel, FloatingPointPragmasHoldWhereTheyStand) {
    for (const std::string off : {"\n#pragma OPENCL FP_CONTRACT OFF\n", "\n#pragma STDC FP_CONTRACT OFF\n",
                                  "\n#pragma clang fp contract(off)\n", R"x(_Pragma("STDC FP_CONTRACT OFF"))x"}) {
        SCOPED_TRACE(off);
        agreedResult(
            fmt::format("{0}void before(global int *to) FUSED(*to)\n"
                        "void inside(global int *to) {{ {1} FUSED(*to) }}\n"
                        "void nested(global int *to) {{ {{ {1} barrier(0); FUSED(to[0]) }} FUSED(to[1]) }}\n{1}"
                        "kernel void run(global int *out) {{ before(out); inside(out + 1); nested(out + 2); "
                        "FUSED(out[4]) }}",
                        fusionTest, off),
            5);
    }
}

TEST(SameKernel, PackingHoldsWhereItStands) {
    EXPECT_THAT(agreedResult(R"(
        #define TIGHT 1
        #pragma pack(push, TIGHT)
        int tight(int at) { struct { char c; int i; } s = {1, 0x05040302}; return ((char *)&s)[at]; }
        #pragma pack(pop)
        kernel void run(global int *out) {
            struct { char c; int i; } s = {1, 0x05040302};
            out[0] = tight(out[0] + 4);
            out[1] = ((char *)&s)[out[1] + 4];
        })",
                             2),
                ElementsAre(5, 2));
}

TEST(SameKernel, LoopHintsChangeNothing) {
    const char* text = R"cl(
        #define COUNT 4
        kernel __attribute__((reqd_work_group_size(1, 1, 1))) void run(global int *out) {
            #pragma unroll COUNT
            for (int i = 0; i < COUNT; i++) out[0] += i;
            if (out[0])
                _Pragma("clang loop unroll(disable)") while (out[1] < 3) out[1]++;
            __attribute__((opencl_unroll_hint(2))) do { barrier(CLK_GLOBAL_MEM_FENCE); } while (++out[2] < 5);
        })cl";
    EXPECT_THAT(agreedResult(text, 3, "-cl-std=CL3.0"), ElementsAre(6, 3, 5));
}

TEST(SameKernel, APrototypesGroupSizeIsRequired) {
    TestKernel kernel(
        "kernel __attribute__((reqd_work_group_size(2, 1, 1))) void run(global int *out);\n"
        "kernel void run(global int *out) { out[get_global_id(0)] = 1; }");
    const BufferArgument out = kernel.buffer(std::vector<cl_int>(4));
    EXPECT_EQ(listed(kernel.runChecked({out}, flatRange(4, 2)).findings), "");
    EXPECT_THROW(kernel.runChecked({out}, flatRange(4, 4)), cl::Error);
}

TEST(SameKernel, EachUnitHasItsOwnOptions) {
    EXPECT_THAT(
        agreedResult(
            {{"main.cl",
              "int width(void); int version(void);\nkernel void run(global int *out) { out[0] = sizeof(1.0) + "
              "sizeof(M_PI); out[1] = width(); out[2] = __OPENCL_C_VERSION__; out[3] = version(); }",
              "-cl-single-precision-constant -cl-std=CL1.2"},
             {"lib.cl", "int width(void) { return sizeof(1e0); }\nint version(void) { return __OPENCL_C_VERSION__; }",
              "-cl-std=CL3.0 -cl-mad-enable"}},
            4),
        ElementsAre(testing::_, 8, 120, 300));
}

TEST(SameKernel, APragmaEndsWithItsUnit) {
    agreedResult(
        {{"lib.cl", fusionTest + std::string("#pragma STDC FP_CONTRACT OFF\nvoid off(global int *to) FUSED(*to)")},
         {"main.cl", fusionTest + std::string("void off(global int *to);\n"
                                              "kernel void run(global int *out) { off(out); FUSED(out[1]) }")}},
        2);
}

TEST(SameKernel, UnitsThatRoundDifferentlyRunUnchecked) {
    TestKernel kernel(ProgramSource{
        {"lib.cl", "float third(float x) { return x / 3; }", "-cl-fast-relaxed-math"},
        {"main.cl", "float third(float x);\nkernel void run(global float *out) { out[0] = third(out[0]) / 7; }"}});
    EXPECT_THAT(listed(kernel.runChecked({kernel.buffer(std::vector<cl_float>(1))}, flatRange(1, 1)).findings),
                HasSubstr("without checks: `run` and `third` compute with floats, and only one was compiled with "
                          "`-cl-fast-relaxed-math`"));
}

class SameHeader : public testing::Test {
protected:
    void SetUp() override {
        std::filesystem::current_path(folder_.path());
        std::filesystem::create_directory("first");
        writeFileAtomically("second/value.h", "#define VALUE 2\n");
    }
    void TearDown() override { std::filesystem::current_path(previous_); }

    static SourceUnit unit(const std::string& include) {
        return {.path = "test.cl",
                .text = "#include " + include + "\nkernel void run(global int *out) { out[0] = VALUE; }",
                .options = "-I first -I second"};
    }

    /// Drivers have caches of their own that miss a new header.
    static cl_int checkedValue(const SourceUnit& source) {
        TestKernel kernel(ProgramSource{source});
        const BufferArgument out = kernel.buffer(std::vector<cl_int>(1));
        EXPECT_EQ(listed(kernel.runChecked({out}, flatRange(1, 1)).findings), "");
        return kernel.contents<cl_int>(out.buffer).front();
    }

private:
    std::filesystem::path previous_ = std::filesystem::current_path();
    TemporaryDirectory folder_;
};

TEST_F(SameHeader, TheCacheNoticesOneThatShadowsAnother) {
    EXPECT_EQ(checkedValue(unit("<value.h>")), 2);
    writeFileAtomically("first/value.h", "#define VALUE 1\n");
    EXPECT_EQ(checkedValue(unit("<value.h>")), 1);
}

TEST_F(SameHeader, TheWorkingFolderIsSearchedWhenTheDriverSearchesIt) {
    writeFileAtomically("value.h", "#define VALUE 3\n");
    agreedResult({unit("<value.h>")}, 1);
    agreedResult({unit("\"value.h\"")}, 1);
}

TEST_F(SameHeader, AnEmbeddedOneComesBeforeFiles) {
    writeFileAtomically("value.h", "#define VALUE 3\n");
    SourceUnit source = unit("\"value.h\"");
    source.headers["value.h"] = "#define VALUE 4\n";
    EXPECT_EQ(checkedValue(source), 4);
}

TEST_F(SameHeader, OneThatAppearsAfterTheBuildIsNotSeen) {
    SourceUnit source = unit("\"value.h\"");
    source.snapshotFolder = std::filesystem::current_path();
    source.headers[std::filesystem::absolute("second/value.h")] = "#define VALUE 5\n";
    writeFileAtomically("value.h", "#define VALUE 3\n");
    EXPECT_EQ(checkedValue(source), 5);
}

}  // namespace
}  // namespace clcheck::test
