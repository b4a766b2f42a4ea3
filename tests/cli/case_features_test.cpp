#include <cstring>

#include "cases/data/png.hpp"
#include "core/data/npy.hpp"
#include "project.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using CaseFeatures = Project;

TEST_F(CaseFeatures, LaunchesShareBuffersAndWhatWasWrittenToThem) {
    write("twice.toml", R"(source = "scale.cl"
global = [4]
[params]
first = 4
[args]
input = { values = [1, 2, 3, 4] }
middle = { shape = 4, role = "scratch" }
output = { shape = 4, role = "out", expected = [6, 12, 18, 24], save = "out/result.npy" }
[[launches]]
args = { src = "input", dst = "middle", factor = 2, n = "first" }
[[launches]]
args = { src = "middle", dst = "output", factor = 3, n = 4 })");
    EXPECT_THAT(kindsIn(run("twice.toml", 0).at(0)), IsEmpty());
    const Array saved = decodeNpy(read("out/result.npy"));
    EXPECT_THAT(saved.shape, ElementsAre(4));
    EXPECT_EQ(saved.bytes.at(12), std::byte{24});
    EXPECT_THAT(kindsIn(run("twice.toml --set first=3", 1).at(0)), ElementsAre("uninitialized", "mismatch"));
}

TEST_F(CaseFeatures, SubBuffersOffsetsMasksAndPitch) {
    write("mask.raw", std::string("\1\0\1", 3));
    writeScaleCase("scale.toml", R"([variants.in_place]
args.src = { values = [1, 2, 3], role = "inout", expected = [2, 4, 6] }
args.dst = "src"
[variants.part]
args.pool = { shape = 600, fill = "iota" }
args.src = { buffer = "pool", offset = 256, size = 2 }
expect = ["out-of-bounds"]
args.dst = { role = "out", expected = [512, 514, 0] }
[variants.offset]
offset = [1]
args.dst = { role = "inout", values = [9, 9, 9], expected = [9, 2, 4] }
[variants.partly_written]
args.src = { values = [0, 1, 2], written = "mask.raw" }
expect = [{ kind = "uninitialized", line = 5 }]
[variants.pitched]
params.n = 5
args.dst = { shape = [2, 2], pitch = 3, role = "out", expected = [0, 2, 6, 8] }
[variants.null]
args.src = { null = true }
args.dst = { null = true }
args.n = 0)");
    EXPECT_EQ(run("scale.toml --strict", 0).size(), 6U);
}

TEST_F(CaseFeatures, ImagesSamplersStructsIncludesAndAMatrix) {
    write("my kernels/tint.h", "typedef struct { uchar rows; float4 add; } Tint;\r\n");
    write("my kernels/tint.cl",
          "\xEF\xBB\xBF#include \"tint.h\"\r\n"
          R"(
__kernel void tint(__read_only image2d_t src, __write_only image2d_t dst, sampler_t smp, Tint tint) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.y < tint.rows) write_imagef(dst, at, read_imagef(src, smp, at + (int2)(1, 0)) + tint.add);
})");
    write("in.pgm", "P2 2 2 255  10 20 30 40");
    write("tint.toml", R"(source = "my kernels/tint.cl"
global = [2, 2]
matrix.rows = [2, 1]
[args]
src = { type = "uchar4", file = "in.pgm", channel_type = "unorm_int8" }
dst = { type = "uchar4", shape = [2, 2], channel_type = "unorm_int8", role = "out" }
smp = { sampler = { addressing = "clamp_to_edge" } }
tint = { value = { rows = "rows", add = [0, 0, 1, 0] } })");
    const auto runs = run("tint.toml --save-outputs saved", 1);
    ASSERT_EQ(runs.size(), 2U);
    EXPECT_THAT(kindsIn(runs[0]), IsEmpty());
    EXPECT_THAT(kindsIn(runs[1]), ElementsAre("unwritten-output"));
    const Array picture = decodePng(read("saved/tint.default-rows=2.dst.png"));
    const unsigned char wanted[] = {20, 20, 255, 255, 20, 20, 255, 255, 40, 40, 255, 255, 40, 40, 255, 255};
    ASSERT_EQ(picture.bytes.size(), sizeof wanted);
    EXPECT_EQ(std::memcmp(picture.bytes.data(), wanted, sizeof wanted), 0);
}

TEST_F(CaseFeatures, SourcesAreCompiledApartAndLinked) {
    write("main.cl", "int seven(void);\n__kernel void k(__global int* dst) { *dst = seven(); }");
    write("seven.cl", "int seven(void) { return 7; }");
    write("link.toml", "source = ['main.cl', 'seven.cl']\nglobal = 1\nargs.dst = { role = 'out', expected = [7] }");
    EXPECT_THAT(kindsIn(run("link.toml", 0).at(0)), IsEmpty());
}

TEST_F(CaseFeatures, HalfArithmeticRunsOrIsSkippedWithTheReason) {
    write("half.cl",
          "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n__kernel void k(__global half* a) { *a = *a * *a; }");
    write("half.toml",
          "source = 'half.cl'\nglobal = 1\nargs.a = { role = 'inout', values = [1.5], expected = [2.25] }");
    const bool hasHalf = shell("clcheck devices | grep -A2 ', default)' | grep -q 'half: yes'").status == 0;
    const RunResult result = run("half.toml", 0).at(0);
    EXPECT_EQ(result.verdict, hasHalf ? Verdict::Pass : Verdict::Skipped);
    EXPECT_THAT(result.reason, HasSubstr(hasHalf ? "" : "cl_khr_fp16"));
}

}  // namespace
}  // namespace clcheck
