#include "sample_runs.hpp"

#include <cmath>
#include <random>

#include "diagnose/compare/comparison.hpp"
#include "diagnose/explain/explain.hpp"
#include "sample_outputs.hpp"

namespace clcheck::test {
namespace {

constexpr const char* faultySource =
    "kernel void blur(global uchar* dst, int count) {\n"
    "    int i = get_global_id(0);\n"
    "    dst[i + 1] = 0;\n"
    "}\n";

constexpr const char* fixedSource =
    "kernel void blur(global uchar* dst, int count) {\n"
    "    int i = get_global_id(0);\n"
    "    if (i < count) dst[i] = 0;\n"
    "}\n";

OutputComparison signalWithUnwrittenTail() {
    const auto wave = [](std::size_t at) { return std::sin(static_cast<double>(at) / 40); };
    auto output = outputOf<float>("signal", {1000}, 1, wave, [&](auto at) { return at < 960 ? wave(at) : 0; });
    output.unwritten = output.wrong;
    return output;
}

OutputComparison volumeOfLongs() {
    const auto value = [](std::size_t at) { return (std::int64_t{1} << 60) + static_cast<std::int64_t>(at << 40); };
    return outputOf<std::int64_t>("volume", {6, 10, 12}, 1, value,
                                  [&](auto at) { return value(at) + (at == 3 * 120 + 14 ? 1 : 0); });
}

OutputComparison swappedColours() {
    const auto colour = [](std::size_t at) {
        const std::size_t pixel = at / 4;
        return static_cast<double>(std::array<std::size_t, 4>{pixel % 40, pixel / 40, 8, 40}[at % 4]) / 64;
    };
    return outputOf<Half>("colours", {30, 40}, 4, colour, [&](auto at) { return colour(at % 2 == 0 ? at ^ 2U : at); });
}

RunResult withOutputs(RunResult run, std::vector<OutputComparison> outputs) {
    run.outputs = std::move(outputs);
    for (OutputComparison& output : run.outputs) {
        if (const auto mismatch = compareOutput(output, {})) {
            run.findings.push_back(*mismatch);
        }
    }
    explainOutputs(run.outputs);
    linkExplanations(run);
    return run;
}

}  // namespace

std::string hostileText() {
    using namespace std::string_literals;
    return "</script><!--<img src=x onerror=alert(1)> ]]> {{styles}} \x1b[2J \0 \xff\xc3 \xe2\x80\xae &amp; end"s;
}

RunResult faultyRun() {
    return {.caseName = "blur",
            .variant = "original",
            .device = "first device",
            .title = "Blur each row",
            .verdict = Verdict::Fail,
            .reason = "out-of-bounds is not expected",
            .findings = {{.kind = Kind::OutOfBounds,
                          .location = {"blur.cl", 3, 5, 10},
                          .message = "wrote element 64 of `dst`, which has 64",
                          .count = 1296,
                          .workItem = WorkItem{63, 0, 0},
                          .object = "dst",
                          .notes = {{"the index comes from here", {"blur.cl", 2, 13, 16}}},
                          .help = "guard the store"}},
            .mainSource = "blur.cl",
            .sources = {{"blur.cl", faultySource}},
            .reproduce = "clcheck run blur.toml --variant original"};
}

RunResult hostileRun() {
    const std::string text = hostileText();
    RunResult run{.caseName = text,
                  .variant = text,
                  .device = "first device",
                  .title = text,
                  .caseFile = text,
                  .verdict = Verdict::Fail,
                  .reason = text,
                  .findings = {{.kind = Kind::BuildError,
                                .location = {text, 1, 3, 40},
                                .message = text,
                                .notes = {{text + "\n" + text}},
                                .help = text}},
                  .mainSource = text,
                  .sources = {{text, text}},
                  .outputs = {smallImage()},
                  .kernelOutput = text,
                  .reproduce = text};
    run.outputs[0].name = text;
    return run;
}

OutputComparison smallImage() {
    const auto ramp = [](std::size_t at) { return at % 64 + at / 64 * 2; };
    return outputOf<std::uint8_t>("dst", {48, 64}, 1, ramp,
                                  [&](auto at) { return ramp(at) + (at / 64 == 5 && at % 2 == 0 ? 10 : 0); });
}

OutputComparison noiseImage(std::size_t height, std::size_t width) {
    std::minstd_rand random;
    const auto noise = [&](std::size_t) { return static_cast<float>(random()) * 0x1p-31F; };
    return outputOf<float>("noise", {height, width}, 1, noise,
                           [&](auto at) { return at == (height - 1) * width - 3 ? 1000 : 1 + noise(at); });
}

std::vector<RunResult> galleryOfRuns() {
    RunResult known =
        withOutputs(faultyRun(), {smallImage(), signalWithUnwrittenTail(), volumeOfLongs(), swappedColours()});
    known.verdict = Verdict::Pass;
    known.reason.clear();
    known.expectations = {{Kind::OutOfBounds, 3, true}, {Kind::Mismatch, 0, true}};

    RunResult fixed{.caseName = "blur",
                    .variant = "fixed",
                    .device = "first device",
                    .mainSource = "fixed.cl",
                    .sources = {{"fixed.cl", fixedSource}}};
    RunResult elsewhere = withOutputs(fixed, {smallImage()});
    elsewhere.device = "second device";
    elsewhere.verdict = Verdict::Fail;
    elsewhere.reason = "mismatch is not expected";
    const Array right = smallImage().expected;
    fixed = withOutputs(fixed, {{"dst", right, right}});

    const RunResult unconfirmed{
        .caseName = "fill", .variant = "default", .device = "first device", .outputs = {{"dst", right}}};
    const RunResult skipped{.caseName = "fill",
                            .variant = "default",
                            .device = "second device",
                            .verdict = Verdict::Skipped,
                            .reason = "the device has no double"};
    return {known, fixed, elsewhere, unconfirmed, skipped, hostileRun()};
}

}  // namespace clcheck::test
