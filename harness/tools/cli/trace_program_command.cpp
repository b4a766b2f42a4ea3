#include "tools/cli/trace_program_command.hpp"

#include <unistd.h>

#include "core/support/console.hpp"
#include "core/support/error.hpp"
#include "reports/terminal_suspects.hpp"
#include "reports/terminal_trace.hpp"
#include "tools/cli/shared_options.hpp"
#include "tools/cli/trace_options.hpp"
#include "tools/exec/gather.hpp"
#include "tools/exec/places/program_places.hpp"
#include "tools/expect/trace_program.hpp"

namespace clcheck {
namespace {

/// It takes the place of the traces of failed expectations.
void addRequestedTrace(WatchedProgram& program, const std::vector<std::string>& command, const TraceRequest& request) {
    for (RunResult& run : program.runs) {
        run.trace = {};
        run.furtherTraces.clear();
    }
    std::optional<TraceAnswer> answer = readTraceAnswer(program.session);
    RunResult traced = traceRecordedData(answer, request);
    SourceNamer namer(command);
    namer.rename(traced);
    ProgramPlaces(namer).locate(traced, answer->launch);
    const auto run =
        std::ranges::find_if(program.runs, [&](const RunResult& other) { return isSameKernel(traced, other); });
    if (run == program.runs.end()) {
        program.runs.push_back(std::move(traced));
        return;
    }
    run->trace = std::move(traced.trace);
    run->sources.merge(traced.sources);
}

}  // namespace

int traceProgramCommand(Command& command) {
    ProgramOptions options{.session = {.keepsLineages = true}};
    TraceRequest request;
    ReportFiles reports;
    addTraceOptions(command, request);
    addReportOptions(command, reports);
    addProgramOptions(command, options);
    command.footer(
        "Without --element or --work-item, it traces each `clcheck_expect` that fails. All goes to standard output.\n"
        "Exit status: 0 there is a trace, however the program ends; 2 there is none.");
    command.parse();
    checkTraceOptions(request);
    checkReportFiles(reports);
    options.session.tracedName = tracedNameOf(request);
    const bool isAsked = !options.session.tracedName.empty();
    options.examination = {reports.outputDetail(), !isAsked};
    warnOfUnusableCache();

    WatchedProgram program(options);
    std::string obstacle = "no expectation has failed that could be traced; choose with --element or --work-item";
    try {
        if (isAsked) {
            addRequestedTrace(program, options.command, request);
        }
    } catch (const Error& error) {
        obstacle = error.what();
    }
    const TerminalStyle style = terminalStyleFor(STDOUT_FILENO, reports.allSites);
    printText(stdout, renderErrors(program.runs, style));
    for (const RunResult& run : program.runs) {
        printText(stdout, renderTraces(run, style));
    }
    std::fflush(stdout);
    program.printRemarks();
    writeReports(program.runs, reports);
    if (std::ranges::all_of(program.runs, [](const RunResult& run) { return run.trace.subject.empty(); })) {
        throw Error("there is no trace: " + obstacle);
    }
    return exitPassed;
}

}  // namespace clcheck
