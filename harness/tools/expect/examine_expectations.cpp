#include "tools/expect/examine_expectations.hpp"

#include <fmt/core.h>

#include "core/support/text.hpp"
#include "diagnose/compare/comparison.hpp"
#include "diagnose/explain/explain.hpp"
#include "reports/condense.hpp"
#include "tools/expect/replay_data.hpp"

namespace clcheck {
namespace {

/// What a replay must know of the launches: whether they race, and whether they have other faults.
std::vector<Finding> findingsOfKernelsIn(const Recording& recording, const std::vector<RunResult>& runs) {
    std::vector<Finding> findings;
    for (const RunResult& run : runs) {
        const auto isOfRun = [&](const RecordedLaunch& launch) { return launch.signature.name == run.caseName; };
        if (std::ranges::any_of(recording.launches, isOfRun)) {
            const auto isOfLaunch = [](const Finding& finding) { return finding.kind != Kind::Mismatch; };
            std::ranges::copy_if(run.findings, std::back_inserter(findings), isOfLaunch);
            std::ranges::copy_if(run.silenced, std::back_inserter(findings), isOfLaunch);
        }
    }
    return findings;
}

/// Adds to the mismatch, which is the run's only finding, and gives the run its traces.
void traceMismatch(RunResult& run, UnmetExpectation& unmet, const std::vector<RunResult>& earlier) {
    const RecordedBuffer& buffer = unmet.data.recording.buffers[unmet.data.buffer];
    const OutputComparison& shown = run.outputs.front();
    OutputComparison output{.name = shown.name,
                            .actual = buffer.arrayOf(std::move(unmet.actual)),
                            .expected = buffer.arrayOf(buffer.expected),
                            .wrong = shown.wrong,
                            .mismatches = shown.mismatches};
    // An image keeps its pixels, whatever type the program has named.
    if (buffer.image && shown.actual.type != buffer.contents.type) {
        output.wrong.clear();
        compareOutput(output, buffer.tolerance);
    }
    RunResult given{.findings = run.findings, .outputs = {std::move(output)}};
    std::ranges::move(findingsOfKernelsIn(unmet.data.recording, earlier), std::back_inserter(given.findings));
    // With pictures come the traces.
    ReplayedData replayed =
        replayData(unmet.data, std::move(given), {.detail = OutputDetail::Pictures, .tracesMismatches = true});
    run.findings.front() = std::move(replayed.run.findings.front());
    run.trace = std::move(replayed.run.trace);
    run.furtherTraces = std::move(replayed.run.furtherTraces);
    unmet.data.obstacle = std::move(replayed.obstacle);
}

}  // namespace

RunResult examineExpectation(UnmetExpectation unmet, const Examination& examination,
                             const std::vector<RunResult>& earlier) {
    RunResult run = unmet.data.kernel;
    run.findings = {std::move(unmet.finding)};
    if (unmet.repeats != 0) {
        run.findings.front().notes.push_back(
            {fmt::format("this was the first of {} at that line", counted(unmet.repeats + 1, "such failure"))});
    }
    if (unmet.wrong == 0) {
        return run;
    }
    run.outputs.push_back(std::move(unmet.output));
    const Recording& recording = unmet.data.recording;
    std::map<std::string, const Array*> initial;
    for (const RecordedBuffer& buffer : recording.buffers) {
        if (!buffer.startsUninitialized() && !buffer.contents.bytes.empty()) {
            initial[buffer.name] = &buffer.contents;
        }
    }
    if (!recording.buffers.empty() &&
        (recording.buffers[unmet.data.buffer].writers.empty() ||
         recording.buffers[unmet.data.buffer].contents.type != run.outputs.front().actual.type)) {
        initial.erase(run.outputs.front().name);
    }
    explainOutputs(run.outputs, initial);
    if (examination.replays && !recording.launches.empty() && !run.caseName.empty()) {
        traceMismatch(run, unmet, earlier);
    }
    if (!unmet.data.obstacle.empty()) {
        run.findings.front().notes.push_back({"no more can be said of its origin: " + unmet.data.obstacle});
    }
    condenseOutputs(run, examination.detail);
    return run;
}

}  // namespace clcheck
