#include "tools/cli/why_command.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/process/worker.hpp"
#include "core/support/console.hpp"
#include "diagnose/suppress/suppression_file.hpp"
#include "reports/terminal_suspects.hpp"
#include "tools/cli/shared_options.hpp"
#include "tools/exec/repeat_command.hpp"
#include "tools/why/find_suspects.hpp"

namespace clcheck {

namespace {

ReplayDeadlines deadlinesAfter(double programSeconds, std::optional<double> given) {
    constexpr double secondsForEachOfProgram = 3;
    constexpr double secondsForBuilds = 15;
    const auto after = [](double seconds) {
        return Clock::now() + std::chrono::round<Clock::duration>(std::chrono::duration<double>(seconds));
    };
    const double usual = secondsForEachOfProgram * programSeconds;
    return {after(given.value_or(usual)), after(given.value_or(std::max(usual, secondsForBuilds)))};
}

bool hasFailedCall(const RunResult& run) {
    return std::ranges::count(run.findings, Rule::FailedCall, &Finding::rule) != 0;
}

}  // namespace

int whyCommand(Command& command) {
    ProgramOptions options{.session = {.keepsJournal = true}};
    std::vector<std::string> suppressionFiles;
    std::optional<double> replaySeconds;
    ReportFiles files;
    command.option("--json", "FILE", "Write the findings and the suspects, with all of their evidence", files.json);
    command.option("--kernels,--kernel", "NAME,...",
                   "Check and replay only these kernels; * is a wildcard, and -NAME leaves one out",
                   [&options](const std::string& more) { options.session.kernels += more + ","; });
    command.option("--suppressions", "FILE", "Leave out the findings that this file lists", suppressionFiles);
    command.option("--replay-time", "SECONDS",
                   "Stop the replays after this long (default: 3 times the program's time, and 15 for the main ones)",
                   [&replaySeconds](const std::string& text) { replaySeconds = parseSeconds(text); });
    command.flag("--all-sites", "Print every site of an error in full, and not only its cause", files.allSites);
    addProgramOptions(command, options);
    command.footer(
        "The report goes to standard error. Exit status: 0 whatever is found and however the program ends,\n"
        "and 2 if the layer did not load, no kernel was launched or could be checked, or results were lost.");
    command.parse();
    checkReportFiles(files);
    options.suppressions = readSuppressions({suppressionFiles.begin(), suppressionFiles.end()});
    warnOfUnusableCache();

    const auto start = Clock::now();
    WatchedProgram program(options);
    for (RunResult& run : program.runs) {
        run.reproduce = repeatCommand(command.arguments(), options.command.size());
    }
    const SuspectReport report =
        findSuspects(program, options.command, deadlinesAfter(secondsSince(start), replaySeconds));
    // A failed call is the answer, also where it is why nothing was launched.
    const bool isAnswered = program.isTelling || std::ranges::any_of(program.runs, hasFailedCall);

    const TerminalStyle style = terminalStyleFor(STDERR_FILENO, files.allSites);
    printText(stderr, "\n" + renderErrors(program.runs, style));
    program.printRemarks();
    if (isAnswered || !report.suspects.empty()) {
        printText(stderr, renderSuspects(report, program.runs, style));
    }
    writeReports(program.runs, files, report);
    return isAnswered ? exitPassed : exitUnable;
}

}  // namespace clcheck
