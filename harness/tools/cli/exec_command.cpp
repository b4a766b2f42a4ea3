#include "tools/cli/exec_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "core/support/console.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "diagnose/suppress/suppression_file.hpp"
#include "intercept/session/launch_filter.hpp"
#include "reports/report_files.hpp"
#include "reports/terminal.hpp"
#include "reports/terminal_trace.hpp"
#include "tools/cli/capture_messages.hpp"
#include "tools/cli/shared_options.hpp"
#include "tools/cli/suppression_options.hpp"
#include "tools/exec/repeat_command.hpp"
#include "tools/exec/watched_program.hpp"

namespace clcheck {
namespace {

struct ExecOptions {
    ProgramOptions program;
    CheckOptions check;
    ReportOptions reports;
    std::string captureFolder;
    std::string newSuppressions;
};

Command::Handler launchNumbersInto(std::string& list) {
    return [&list](const std::string& more) {
        if (LaunchNumbers(more).empty()) {
            throw Error("the list is empty");
        }
        list += more + ",";
    };
}

Command::Handler oneRangeInto(std::string& range) {
    return [&range](const std::string& text) {
        if (!range.empty() || LaunchNumbers(text).rangeCount() != 1) {
            throw Error("it takes one range, such as 1-23 or 100-");
        }
        range = text;
    };
}

ExecOptions parseExecOptions(Command& command) {
    ExecOptions options;
    Session& session = options.program.session;
    addCheckOptions(command, options.check);
    addWriteSuppressionsOption(command, options.newSuppressions);
    command.option("--kernels,--kernel", "NAME,...",
                   "Check only these kernels; * is a wildcard, and -NAME leaves one out",
                   [&session](const std::string& more) { session.kernels += more + ","; });
    command.option("--launches", "N,...", "Check only these launches of each kernel, such as 1-3,100-",
                   launchNumbersInto(session.launches));
    command.option("--capture", "DIR", "Save each kernel's first faulty launch as a case for 'clcheck run'",
                   options.captureFolder);
    command.option("--capture-launches", "N,...", "Capture these launches instead, faulty or not",
                   launchNumbersInto(session.captureLaunches));
    command.option("--capture-range", "N-M", "Capture these launches of all kernels instead, as one case",
                   oneRangeInto(session.captureRange));
    command.flag("--exact",
                 "Warn of every launch that cannot leave the plain kernel's result, also if it has only integers",
                 session.isExact);
    command.flag("--no-wait", "Never wait for a checked kernel when it is enqueued; faults then keep their effect",
                 session.neverWaits);
    addProgramOptions(command, options.program);
    addReportOptions(command, options.reports);
    addCoverageOption(command, options.reports);
    command.footer(
        "Findings go to standard error. Exit status: the program's own if that is not 0; else 1 on an error\n"
        "finding, and 2 if the layer did not load, no kernel was launched or could be\n"
        "checked, or results were lost.");
    command.parse();
    if (!session.captureLaunches.empty() && options.captureFolder.empty()) {
        throw Error("--capture-launches needs --capture DIR");
    }
    if (!session.captureRange.empty() && (options.captureFolder.empty() || !session.captureLaunches.empty())) {
        throw Error("--capture-range needs --capture DIR, and does not go with --capture-launches");
    }
    session.checks = options.check.checks;
    session.countsLines = !options.reports.coverage.empty();
    session.strict = options.check.strict;
    options.program.examination.detail = options.reports.outputDetail();
    session.announcesErrors = isatty(STDERR_FILENO) != 0;
    return options;
}

std::filesystem::path prepareCaptureFolder(const std::string& folder) {
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure || access(folder.c_str(), W_OK) != 0) {
        throw Error(fmt::format("--capture: cannot write in {}: {}", folder,
                                failure ? failure.message() : "Permission denied"));
    }
    return std::filesystem::absolute(folder);
}

void printExecResults(const std::vector<RunResult>& runs, bool showsAllSites) {
    const TerminalStyle style = terminalStyleFor(STDERR_FILENO, showsAllSites);
    printText(stderr, renderRuns(runs, style) + renderFirstTrace(runs, style));
    if (!runs.empty()) {
        printText(stderr, renderSummary(runs, style));
    }
}

/// A step that fails must cost neither the other steps nor the program's status.
bool attempt(const std::function<void()>& step) {
    try {
        step();
        return true;
    } catch (const Error& error) {
        printTo(stderr, "clcheck: error: {}\n", error.what());
        return false;
    }
}

}  // namespace

int execCommand(Command& command) {
    ExecOptions options = parseExecOptions(command);
    const ReportFiles& reports = options.reports;
    checkReportFiles(reports);
    checkNewSuppressions(options.newSuppressions);
    options.program.suppressions =
        readSuppressions({options.check.suppressionFiles.begin(), options.check.suppressionFiles.end()});
    warnOfUnusableCache();
    options.program.session.captureFolder =
        options.captureFolder.empty() ? "" : prepareCaptureFolder(options.captureFolder);

    WatchedProgram program(options.program);

    std::vector<RunResult>& runs = program.runs;
    for (RunResult& run : runs) {
        run.reproduce = repeatCommand(command.arguments(), options.program.command.size());
    }
    bool isDone = attempt([&] { writeReports(runs, reports); }) && program.isTelling;
    printExecResults(runs, options.reports.allSites);
    printCaptures(program.session, options.captureFolder, runs);
    printUnmatchedSuppressions(runs, options.program.suppressions);
    isDone = attempt([&] { writeNewSuppressions(runs, options.newSuppressions); }) && isDone;
    program.printRemarks();
    printTo(stderr, "{}\n", program.coverage);

    const Ending& ending = program.ending;
    if (ending.timedOut || ending.status != 0) {
        return ending.timedOut ? exitFailed : ending.status;
    }
    if (!isDone) {
        return exitUnable;
    }
    return std::ranges::count(runs, Verdict::Fail, &RunResult::verdict) != 0 ? exitFailed : exitPassed;
}

}  // namespace clcheck
