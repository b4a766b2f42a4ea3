#include "cases/write/case_writer.hpp"

#include <span>
#include <utility>

#include "driver/probes/describe.hpp"
#include "project.hpp"
#include "reports/outcome.hpp"

namespace clcheck {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Makes recordings as a program's are: of bytes.
class WrittenCase : public Project {
protected:
    template <typename T>
    static std::vector<std::byte> bytesOf(const std::vector<T>& values) {
        const auto bytes = std::as_bytes(std::span(values));
        return {bytes.begin(), bytes.end()};
    }

    static Binding number(int value) { return HostValue{.contents = {.bytes = bytesOf<int>({value})}}; }

    /// Of `count` times four bytes.
    BufferBinding blank(std::size_t count) {
        recording.buffers.push_back({.element = ElementLayout::of(ElementType{}),
                                     .byteCount = 4 * count,
                                     .written = std::vector<std::uint8_t>(4 * count)});
        return {recording.buffers.size() - 1, 0, 4 * count};
    }

    /// With the numbers from `count` - 1 down to 0.
    template <typename T = float>
    BufferBinding filled(std::size_t count) {
        std::vector<T> values(count);
        std::ranges::generate(values, [next = count]() mutable { return static_cast<T>(--next); });
        const BufferBinding whole = blank(count);
        recording.buffers.back().contents.bytes = bytesOf(values);
        recording.buffers.back().written.clear();
        return whole;
    }

    void launch(const std::string& text, std::vector<Binding> bindings, const Range& range) {
        const ProgramSource source{{"k.cl", text}};
        recording.launches.push_back(
            {describeProgram(source).kernels.at(0), std::move(bindings), range, recording.programs.size()});
        recording.programs.push_back({source});
    }

    std::string written() {
        writeCase(folder.path(), std::exchange(recording, {}), "");
        return readFile(folder.path() / "case.toml");
    }

    /// Of one launch of 64 work-items in groups of 16, with `n` = 60.
    std::string caseOf(const std::string& body, BufferBinding a, BufferBinding b, BufferBinding out, int n = 60) {
        launch("kernel void k(global float* a, global int* b, global float* out, int n) { int i = get_global_id(0);" +
                   body + "}",
               {a, b, out, number(n)}, {.global = {64, 1, 1}, .local = {{16, 1, 1}}});
        return written();
    }

    Recording recording;
    TemporaryDirectory folder;
};

TEST_F(WrittenCase, IndicesTellWhichOfEqualNumbersIsWhichSize) {
    launch(R"(kernel void turn(global const float* in, global float* out, int w, int h, int gain) {
        int x = get_global_id(0), y = get_global_id(1);
        if (x < w && y < h) out[x * h + y] = gain * in[y * w + x];
    })",
           {filled(256), blank(256), number(16), number(16), number(16)}, {2, {16, 16, 1}, {}, {{8, 8, 1}}});
    EXPECT_THAT(
        written(),
        AllOf(
            HasSubstr(R"x(global = ["round_up(w, 8)", "round_up(h, 8)"])x"),
            HasSubstr(
                R"(in = { type = "float", shape = ["h", "w"], file = "in.npy", role = "in", refill = { range = [0.0, 255.0] } })"),
            HasSubstr(R"(out = { type = "float", shape = ["w", "h"], role = "out" })"), HasSubstr("gain = 16")));
}

TEST_F(WrittenCase, ParamsKeepToWhatTheKernelIsWrittenFor) {
    EXPECT_THAT(caseOf("if (i < n) out[i] = a[n - 3] + a[i];", filled(60), filled<int>(1), blank(60)),
                HasSubstr("n = { value = 60, range = [3, "));
    EXPECT_THAT(caseOf("if (i < n) out[i] = a[i] * (100 / (n - 1));", filled(60), filled<int>(1), blank(60)),
                HasSubstr("n = { value = 60, range = [2, "));
    EXPECT_THAT(caseOf("float t[64]; for (int j = 0; j < n; ++j) t[j] = a[j]; out[i] = t[0];", filled(60),
                       filled<int>(1), blank(64)),
                HasSubstr("range = [1, 60]"));
    EXPECT_THAT(caseOf("float s = 0; for (int j = 0; j < n; j += 4) s += a[j + 3]; out[i] = s;", filled(60),
                       filled<int>(1), blank(64)),
                HasSubstr("multiple_of = 4"));
}

TEST_F(WrittenCase, AnEqualNumberIsNoParam) {
    EXPECT_THAT(caseOf("out[i] = a[i] / n;", filled(64), filled<int>(1), blank(64), 64),
                AllOf(Not(HasSubstr("[params]")), HasSubstr("shape = 64")));
}

TEST_F(WrittenCase, IndicesAndDivisorsKeepTheirContentsAndSize) {
    for (const char* body : {"if (i < n) out[i] = a[b[i]];", "if (i < n) out[i] = a[i] * (7 / (b[i] + 1));"}) {
        EXPECT_THAT(caseOf(body, filled(60), filled<int>(60), blank(60)),
                    AllOf(Not(HasSubstr("[params]")), HasSubstr(R"("a.npy", role = "in", refill)"),
                          HasSubstr(R"("b.npy", role = "in" })")));
    }
}

TEST_F(WrittenCase, WhatBecomesAnIndexInALaterLaunchIsKeptToo) {
    const BufferBinding indices = blank(60);
    launch(
        "kernel void first(global const int* from, global int* to) { to[get_global_id(0)] = from[get_global_id(0)]; }",
        {filled<int>(60), indices}, {.global = {60, 1, 1}});
    EXPECT_THAT(caseOf("if (i < n && i % 2) out[i] = a[b[i]];", filled(60), indices, blank(60)),
                AllOf(HasSubstr(R"("from.npy", role = "in" })"), HasSubstr(R"(shape = 60, role = "scratch")"),
                      HasSubstr(R"(role = "inout", written = false)")));
}

TEST_F(WrittenCase, StructsKeepTheirType) {
    launch(
        "typedef struct { float x; int id; } Item; kernel void k(global Item* items, Item add) { "
        "items[get_global_id(0)].x += add.x; }",
        {filled(8), HostValue{.contents = {.bytes = bytesOf<float>({0.1F, 0})}}}, {.global = {4, 1, 1}});
    EXPECT_THAT(written(), AllOf(HasSubstr("items = { shape = 4, "), HasSubstr("x = { range = [1.0, 7.0] }"),
                                 HasSubstr("add = { value = { x = 0.1, id = 0 } }")));
}

TEST_F(WrittenCase, TransfersAndExpectedValuesAreReplayed) {
    const BufferBinding src = filled<int>(4);
    const BufferBinding dst = blank(4);
    const BufferBinding staging = blank(2);
    launch(read("scale.cl"), {src, dst, number(2), number(4)}, {.global = {4, 1, 1}});
    launch(read("scale.cl"), {dst, src, number(3), number(4)}, {.global = {4, 1, 1}});
    recording.transfers = {{Transfer::Direction::Write, dst.buffer, 1, bytesOf<int>({10}), {}, 4},
                           {.direction = Transfer::Direction::Copy,
                            .buffer = staging.buffer,
                            .launchesBefore = 2,
                            .source = {src.buffer, 4, 8}}};
    recording.buffers[staging.buffer].expected = bytesOf<int>({30, 6});
    recording.buffers[staging.buffer].tolerance = {.absolute = 0.5, .relative = 0, .addsLimits = true};
    EXPECT_THAT(written(), HasSubstr("tolerance = { abs = 0.5, rel = 0.0, add = true }"));
    const RunResult replay = run("'" + folder.path().string() + "'", 0).at(0);
    EXPECT_TRUE(wasCompared(replay.outputs.back()));
}

}  // namespace
}  // namespace clcheck
