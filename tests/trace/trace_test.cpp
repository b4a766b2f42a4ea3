#include "tests/trace/traced_project.hpp"

namespace clcheck {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

using Traces = TracedProject;

TEST_F(Traces, FollowLanesMembersHelpersAndPixels) {
    write("mix.cl", R"(typedef struct { int count; float2 centre; } Blob;
float twice(float x) {
    return 2 * x;
}
__kernel void mix_blobs(__global Blob* blobs, __global uint* bytes, __write_only image2d_t picture) {
    int i = get_global_id(0);
    float2 centre = (float2)(i, 0.5f);
    centre.y = twice(centre.x);
    blobs[i - 4].count = i;
    blobs[i - 4].centre = centre;
    ((__global uchar*)bytes)[i - 4] = i;
    write_imagef(picture, (int2)(i - 4, 1), (float4)(centre, 0, 1));
})");
    write("case.toml", R"(source = "mix.cl"
global = [4]
offset = [4]
[args]
blobs = { shape = 5, role = "inout", fill = 0 }
bytes = { shape = 1, role = "out" }
picture = { type = "float4", shape = [2, 4], role = "inout", fill = 0 }
)");
    EXPECT_THAT(stepsIn(trace("--element 'blobs[3].centre'")),
                testing::IsSupersetOf<testing::Matcher<std::string>>(
                    {StartsWith("1 (7) 10: blobs[i - 4].centre = centre -> (7, 14) [centre = (7, 14)] [i = 7]"),
                     StartsWith("1 (7) 8: centre.y = twice(centre.x) -> 14"),
                     StartsWith("1 (7) 3: return 2 * x -> 14 [x = 7]"), StartsWith("1 (7) 8: x = centre.x -> 7")}));
    EXPECT_THAT(stepsIn(trace("--element 'picture[1][2]'")).at(0), StartsWith("1 (6) 12: write_imagef("));
    EXPECT_THAT(stepsIn(trace("--element 'bytes[0]'")).at(0), StartsWith("1 (4) 11: "));
    EXPECT_THAT(stepsIn(trace("--element 'blobs[4].count'")),
                ElementsAre("0 (0) 0: blobs[4].count -> 0 no launch has stored it"));

    EXPECT_EQ(trace("--element 'blobs[1]'").subject, "blobs[1].count");
    EXPECT_EQ(results().at(0).furtherTraces.at(0).subject, "blobs[1].centre.x");
    EXPECT_THAT(stepsIn(trace("--work-item 5 --steps 2")),
                ElementsAre("1 (5) 6: i = get_global_id(0) -> 5", HasSubstr("only its first 2 steps are shown")));
}

TEST_F(Traces, ShowEachStoreThatLeftAByteOfAValue) {
    write("paint.cl", R"(__kernel void paint(__global uint* dst, __global uint* copy) {
    int i = get_global_id(0);
    dst[i] = 0x01010101u;
    ((__global uchar*)dst)[4 * i + 1] = 7;
    copy[i] = dst[i];
})");
    write("case.toml", R"(source = "paint.cl"
global = [4]
[args]
dst = { shape = 4, role = "out", expected = 0x01010801 }
copy = { shape = 4, role = "out" }
)");
    const std::vector<testing::Matcher<std::string>> stores{StartsWith("1 (2) 3: "), StartsWith("1 (2) 4: ")};
    EXPECT_THAT(stepsIn(trace("--checks race --element 'dst[2]'")), testing::IsSupersetOf(stores));
    EXPECT_THAT(stepsIn(trace("--checks race --element 'copy[2]'")), testing::IsSupersetOf(stores));
    const Finding mismatch = run(std::string("case.toml") + onTestDevice, 1).at(0).findings.at(0);
    EXPECT_EQ(mismatch.origin.value().location.line, 4U);
}

TEST_F(Traces, GoOnBehindAnAtomicUpdate) {
    write("mark.cl", R"(__kernel void mark(__global int* own, __global int* swapped, __global int* total) {
    int i = get_global_id(0);
    own[i] = 1;
    atomic_add(own + i, 2);
    atomic_or(own + i, 64);
    swapped[i] = 1;
    atomic_xchg(swapped + i, 5);
    atomic_inc(total);
})");
    write("case.toml", R"(source = "mark.cl"
global = [4]
local = [4]
[args]
own = { shape = 4, role = "out" }
swapped = { shape = 4, role = "out" }
total = { shape = 1, role = "inout", fill = 0 }
)");
    EXPECT_THAT(stepsIn(trace("--element 'own[2]'")),
                testing::IsSupersetOf({StartsWith("1 (2) 5: "), StartsWith("1 (2) 4: "), StartsWith("1 (2) 3: ")}));
    EXPECT_THAT(stepsIn(trace("--element 'swapped[2]'")), testing::Not(Contains(StartsWith("1 (2) 6: "))));
    // Work-items that run at once may all look before any has signed.
    if (std::getenv("CLCHECK_TEST_DEVICE") == nullptr) {
        EXPECT_THAT(stepsIn(trace("--element 'total[0]'")).at(0), HasSubstr("stored there before is not followed"));
    }
}

TEST_F(Traces, WorkAtFullSizeAndThroughFaults) {
    write("case.toml", R"(source = "scale.cl"
global = [1048576]
[args]
src = { shape = 1048570, fill = "iota" }
dst = { shape = [1024, 1024], role = "out" }
factor = 3
n = 1048576
)");
    EXPECT_THAT(stepsIn(trace("--checks race --element 'dst[1000, 7]'")),
                Contains(StartsWith("1 (1024007) 5: src[i] -> 1024007 [i = 1024007] the input src[1024007]")));
    EXPECT_THAT(stepsIn(trace("--checks race --element 'dst[1048575]'")).at(0),
                HasSubstr("-> 0 [src[i] = 0 (out of bounds)] [factor = 3] [i = 1048575] into dst[1023, 1023]"));
}

TEST_F(Traces, RefuseWhatTheCaseDoesNotHave) {
    writeScaleCase("case.toml");
    const std::vector<std::pair<std::string, std::string>> refusals{
        {"--element 'dts[1]'", "did you mean 'dst'"},
        {"--element 'dst[3]'", "`dst` has the shape [3]"},
        {"--element 'dst[0,0]'", "`dst` has the shape [3]"},
        {"--element 'dst[-1]'", "not of the form NAME[INDEX,...]"},
        {"--element 'dst[0].x'", "have no part '.x'"},
        {"--work-item 4", "has the work-items (0, 0, 0) to (3, 0, 0)"},
        {"--work-item 0 --launch 2", "there is no launch 2"},
        {"--work-item 0,0,0,0", "not of the form X[,Y[,Z]]"},
        {"--work-item 0 --element 'dst[0]'", "give one of them"},
        {"", "no mismatch is reported"}};
    for (const auto& [arguments, message] : refusals) {
        const ProcessResult result = shell("clcheck trace case.toml " + arguments);
        EXPECT_EQ(result.status, 2) << arguments;
        EXPECT_THAT(result.errors, HasSubstr(message));
    }
}

}  // namespace
}  // namespace clcheck
