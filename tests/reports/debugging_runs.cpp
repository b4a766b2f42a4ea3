#include "debugging_runs.hpp"

#include "sample_runs.hpp"

namespace clcheck::test {
namespace {

constexpr const char* shadeSource = R"(#include "table.h"
kernel void shade(global char* src, global uchar* dst) {
    int i = get_global_id(0);
    int level = src[i];
    dst[i] = lookup(table[level]);
    if (i << 32)
        dst[i] = 0;
    // The end.
}
)";

constexpr const char* shadePatch = R"(--- a/shade.cl
+++ b/shade.cl
@@ -1,3 +1,3 @@
 #include "table.h"
-kernel void shade(global char* src, global uchar* dst) {
+kernel void shade(global uchar* src, global uchar* dst) {
     int i = get_global_id(0);
)";

constexpr const char* hostSource = R"(int main(void) {
    clEnqueueWriteBuffer(compute, in, CL_TRUE, 0, size, data, 0, NULL, NULL);
    clEnqueueNDRangeKernel(compute, shade, 1, NULL, &count, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(copy, out, CL_TRUE, 0, size, data, 0, NULL, NULL);
}
)";

std::vector<TraceStep> stepsTo(std::uint64_t column) {
    const WorkItem item{320 + column, 0, 0};
    return {
        {1, "shade", item, {"shade.cl", 5, 5, 6}, "dst[i]", "20", {{"level", "-3"}, {"i", std::to_string(item[0])}}},
        {1, "shade", item, {"table.h", 3, 5, 12}, "sum + entry", "20", {{"sum", "7"}}, 1, "`sum` is unwritten"},
        {1, "shade", item, {"shade.cl", 4, 9, 5}, "level", "-3", {{"src[i]", "-3"}}, 2}};
}

}  // namespace

RunResult debuggedRun() {
    const Location parameter{"shade.cl", 2, 26, 4};
    const Location sum{"table.h", 2, 9, 3};
    Finding mismatch = findingOf(Rule::Mismatch, parameter, "32 elements of `dst` differ");
    mismatch.object = "dst";
    return {.caseName = "shade",
            .variant = "original",
            .device = "first device",
            .caseFile = "shade.toml",
            .verdict = Verdict::Fail,
            .reason = "found signedness",
            .findings = {findingOf(Rule::SignChange, {"shade.cl", 4, 17, 6}, "253 is read as -3"),
                         findingOf(Rule::ObjectBounds, {"shade.cl", 5, 21, 12}, "read element -3 of `table`"),
                         {.kind = Kind::Suspicious,
                          .severity = Severity::Warning,
                          .location = {"shade.cl", 6, 9, 7},
                          .message = "a shift by 32"},
                         {.kind = Kind::Uninitialized, .location = sum, .message = "`sum` is never set"},
                         mismatch},
            .causes = {{"`src` holds `uchar`, but is declared `char`", parameter, "declare it `uchar`", {0, 1, 4}},
                       {"`sum` starts with no value", sum, "start it at 0", {3}}},
            .silenced = {{.kind = Kind::Overflow, .location = {"table.h", 3, 12, 11}, .message = "the sum wraps"}},
            .mainSource = "shade.cl",
            .sources = {{"shade.cl", shadeSource},
                        {"table.h", "int lookup(int entry) {\r\n    int sum;\r\n    return sum + entry;\r\n}"}},
            .outputs = {smallImage()},
            .trace = {"dst[5,2]", stepsTo(2)},
            .furtherTraces = {{"dst[5,0]", stepsTo(0)}},
            .coverage = {{"shade.cl", 3, 3072},
                         {"shade.cl", 4, 3072},
                         {"shade.cl", 5, 3072},
                         {"shade.cl", 6, 3072, {0, 3072}},
                         {"shade.cl", 7, 0},
                         {"table.h", 3, 3072}},
            .fix = Fix{shadePatch,
                       {{parameter, "uchar", "declare `src` as `uchar`"}},
                       false,
                       "tried on 3 seeds",
                       {{"`sum` is never set", sum}}},
            .reproduce = "clcheck run shade.toml --variant original --seed 7",
            .checkedLaunches = 1};
}

RunResult mutatedRun() {
    RunResult run{.caseName = "clip", .variant = "default", .device = "first device", .mainSource = "clip.cl"};
    run.sources["clip.cl"] =
        "kernel void clip(global int* a, int n) {\n    if (get_global_id(0) < n)\n        a[0] = 1;\n}\n";
    run.checkedLaunches = 1;
    run.mutation = {.percent = 25, .caught = 1, .untried = 1, .notes = {"1 of the mistakes were not tried"}};
    run.mutants = {
        {.location = {"clip.cl", 2, 26, 1},
         .message = "write `<=` for `<`",
         .sort = "comparison",
         .wasTried = true,
         .witness = "clcheck run clip.toml --set n=3"},
        {.location = {"clip.cl", 2, 28, 1}, .message = "write `<b>` for `n`", .sort = "variable", .wasTried = true},
        {.location = {"clip.cl", 3, 11, 1},
         .message = "write `1` for `0`",
         .sort = "constant",
         .isCaught = true,
         .wasTried = true},
        {.location = {"clip.cl", 3, 16, 1}, .message = "write `2` for `1`", .sort = "constant"}};
    return run;
}

RunResult unorderedHostRun() {
    const auto call = [](unsigned line) { return Location{"host.c", line, 5, 19}; };
    Finding finding = findingOf(Rule::UnorderedCommands, call(4), "clEnqueueReadBuffer reads what `shade` writes");
    finding.notes = {{"the launch of `shade` is enqueued here", call(3)}};
    finding.timeline = {{"clEnqueueWriteBuffer", "queue 1", call(2)},
                        {"the host waits", "", call(2), {0}},
                        {"the launch of `shade`", "queue 1", call(3), {1}, true},
                        {"clEnqueueReadBuffer", "queue 2", call(4), {1}, true}};
    return {.caseName = "(host)",
            .variant = "default",
            .device = "first device",
            .verdict = Verdict::Fail,
            .reason = "1 error",
            .findings = {finding},
            .sources = {{"host.c", hostSource}},
            .sourceDirectory = "/project",
            .reproduce = "clcheck exec -- ./host 'two words'"};
}

}  // namespace clcheck::test
