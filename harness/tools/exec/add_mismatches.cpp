#include "tools/exec/add_mismatches.hpp"

#include <fmt/core.h>

#include "diagnose/explain/explain.hpp"
#include "diagnose/suppress/silence.hpp"
#include "tools/exec/gather.hpp"
#include "tools/exec/places/program_places.hpp"
#include "tools/exec/program_verdict.hpp"

namespace clcheck {
namespace {

/// Findings know their outputs by name.
void giveOutputOwnName(UnmetExpectation& unmet, std::map<std::string, unsigned>& namesakes) {
    const unsigned number = ++namesakes[unmet.data.kernel.caseName + " " + unmet.output.name];
    if (number == 1 || unmet.wrong == 0) {
        return;
    }
    const std::string name = fmt::format("{}#{}", unmet.output.name, number);
    unmet.finding.object = unmet.output.name = name;
    if (!unmet.data.recording.buffers.empty()) {
        unmet.data.recording.buffers[unmet.data.buffer].name = name;
    }
}

void addExamined(RunResult& run, RunResult examined) {
    run.sources.merge(examined.sources);
    std::ranges::move(examined.findings, std::back_inserter(run.findings));
    std::ranges::move(examined.silenced, std::back_inserter(run.silenced));
    std::ranges::move(examined.outputs, std::back_inserter(run.outputs));
    if (!examined.trace.subject.empty()) {
        run.trace.subject.empty() ? void(run.trace = std::move(examined.trace))
                                  : run.furtherTraces.push_back(std::move(examined.trace));
    }
    std::ranges::move(examined.furtherTraces, std::back_inserter(run.furtherTraces));
}

}  // namespace

void addMismatches(std::vector<RunResult>& runs, const Session& session, const std::vector<std::string>& command,
                   const Examination& examination, const std::vector<Suppression>& suppressions) {
    std::vector<UnmetExpectation> unmet = takeUnmetExpectations(session);
    std::erase_if(unmet, [&](const UnmetExpectation& one) {
        return one.finding.kind == Kind::Mismatch ? !examination.compares : !session.checks.has(*one.finding.rule);
    });
    if (unmet.empty()) {
        return;
    }
    SourceNamer namer(command);
    ProgramPlaces places(namer);
    std::map<std::string, unsigned> namesakes;
    for (UnmetExpectation& one : unmet) {
        giveOutputOwnName(one, namesakes);
        RunResult examined = examineExpectation(std::move(one), examination, runs);
        namer.rename(examined);
        places.locate(examined);
        const bool isHosts = examined.caseName.empty();
        examined.caseName = isHosts ? hostRunName : examined.caseName;
        silence(examined, examined.caseName, suppressions);
        RunResult& run = isHosts ? hostRunIn(runs, session.checks) : kernelRunIn(runs, examined, session.checks);
        run.checks.add(Kind::Mismatch);
        addExamined(run, std::move(examined));
    }
    for (RunResult& run : runs) {
        linkExplanations(run);
        judgeFindings(run, session.strict);
    }
}

}  // namespace clcheck
