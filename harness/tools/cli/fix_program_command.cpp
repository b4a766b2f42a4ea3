#include "tools/cli/fix_program_command.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "core/process/interruption.hpp"
#include "diagnose/suppress/suppression_file.hpp"
#include "reports/printable.hpp"
#include "reports/terminal_fix.hpp"
#include "reports/terminal_suspects.hpp"
#include "tools/cli/case_options.hpp"
#include "tools/cli/fix_output.hpp"
#include "tools/exec/child_environment.hpp"
#include "tools/fix_program/program_fix.hpp"

namespace clcheck {
namespace {

void parseProgramToFix(Command& command, fix::Program& program, SearchOptions& search, ReportFiles& reports) {
    CheckOptions checks;
    program.workers = CaseOptions().workers;
    command.option("--passes-if", "REGEX",
                   "The program passes if its output matches (default: if its status is 0 and no expectation fails)",
                   [&](const std::string& text) {
                       fix::checkPattern(text);
                       program.pattern = text;
                   });
    addSearchOptions(command, search);
    command.option("-j,--jobs", "N", "Run the program this many times at once (default: one per core)",
                   [&](const std::string& text) { program.workers = parseWholeNumber(text, 1); });
    command.option("--suppressions", "FILE", "Leave out the findings that this file lists", checks.suppressionFiles);
    addReportOptions(command, reports);
    addProgramOptions(command, program.options);
    command.footer(
        "The program runs hundreds of times, and --timeout is for each run.\n"
        "Exit status: 0 an edit is validated, or nothing is to fix; 1 none is; 2 clcheck could not do the job.");
    command.parse();
    checkReportFiles(reports);
    checkReportFiles({.json = search.patchFile});
    program.options.suppressions = readSuppressions({checks.suppressionFiles.begin(), checks.suppressionFiles.end()});
    program.loader = chooseLoader(program.options.loader);
    program.budgetSeconds = search.budgetSeconds;
    if (struct stat input{}; fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode)) {
        program.inputFile = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    }
}

fix::ProgramFix searchAndTell(fix::Program& program, ProgressLine& progress, TerminalStyle style) {
    fix::Jobs jobs;
    const fix::Baseline baseline = examineProgram(program, jobs);
    const bool passes = baseline.outcome.passes;
    const bool hasErrors = !fix::errorsOf(baseline.checked.runs).empty();
    progress.print(printableLine(
        fmt::format("The program {}: it {}.", passes ? "passes" : "fails", verdictInWords(program, baseline.outcome))));
    if (passes) {
        progress.print(program.pattern ? " If that is no pass, give --passes-if a stricter pattern."
                                       : " If only its output tells, give --passes-if.");
    }
    progress.print("\n" + (hasErrors ? "\n" + renderErrors(baseline.checked.runs, style) : ""));
    if (passes && hasErrors) {
        progress.print(
            "It passes already, but may not on another device; searching for an edit that removes an error.\n");
    }
    return describeProgramFix(program, baseline,
                              passes && !hasErrors ? fix::ProgramSearch{} : searchProgram(program, baseline));
}

}  // namespace

bool namesProgramToFix(const std::vector<std::string>& arguments) {
    const auto separator = std::ranges::find(arguments, "--");
    if (std::any_of(arguments.begin(), separator,
                    [](const std::string& word) { return word.starts_with("--passes-if"); })) {
        return true;
    }
    std::error_code unreadable;
    const bool precedesCase =
        arguments.end() - separator == 2 &&
        (arguments.back().ends_with(".toml") || std::filesystem::is_directory(arguments.back(), unreadable));
    return separator != arguments.end() && !precedesCase;
}

int fixProgramCommand(Command& command) {
    fix::Program program;
    SearchOptions options;
    ReportFiles reports;
    parseProgramToFix(command, program, options, reports);
    warnOfUnusableCache();
    deferInterruption();
    const TemporaryDirectory scratch;
    program.scratchFolder = std::filesystem::absolute(scratch.path());
    ProgressLine progress;
    program.onProgress = [&](const std::string& text) { progress.show(text); };
    if (options.isVerbose) {
        program.onStep = [&](const std::string& text) { progress.print(stepLine(program.start, text)); };
    }
    progress.print(
        printableLine(fmt::format(
            "clcheck will run {} many times, {} at a time, for about {:g} s; whatever it writes or sends, it "
            "does in each run. Ctrl-C stops it.",
            program.options.command.front(), program.workers, program.budgetSeconds)) +
        "\n");
    const TerminalStyle style = terminalStyleFor(STDOUT_FILENO, reports.allSites);
    try {
        const fix::ProgramFix result = searchAndTell(program, progress, style);
        const RunResult& run = result.runs.front();
        progress.print(renderFix(run, style));
        writeReports(result.runs, reports);
        if (!result.files && !run.fix->edits.empty() && (options.applies || !options.patchFile.empty())) {
            progress.print("No file was written or changed, since this edit has no patch.\n");
        }
        return deliverPatch(result.files, run.fix->isComplete, options, progress);
    } catch (const fix::Interrupted&) {
        return deliverPatch({}, false, options, progress);
    }
}

}  // namespace clcheck
