#include "tools/cli/explore_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "core/process/interruption.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"
#include "reports/coverage.hpp"
#include "reports/terminal.hpp"
#include "tools/cli/case_options.hpp"
#include "tools/cli/progress_line.hpp"
#include "tools/explore/explorer.hpp"
#include "tools/run/reproduce_command.hpp"

namespace clcheck {
namespace {

struct ExploreOptions : CaseOptions {
    std::string path;
    std::string savePath;
    ExploreSettings search;
};

void parseExploreOptions(Command& command, ExploreOptions& options) {
    constexpr std::uint64_t mostTrials = 100'000;
    command.positional("CASE", "A case file, or the folder that holds it", options.path);
    addCaseOptions(command, options);
    command.option("--seed", "N", "Seed of the search (default: 1)",
                   [&](const std::string& text) { options.search.seed = parseWholeNumber(text); });
    command.option("--budget", "SECONDS", "Search this long at most, and shrink as long again (default: 30)",
                   [&](const std::string& text) { options.search.budgetSeconds = parseSeconds(text); });
    command.option(
        "--trials", "N", "Try this many inputs per variant at most (default: 100)",
        [&](const std::string& text) { options.search.trials = std::min(parseWholeNumber(text, 1), mostTrials); });
    command.option("--save", "FILE", "Write the shrunk failure as a new case file", options.savePath);
    command.footer(
        "Without --variant, the variants that expect no finding are searched. --set holds a param still.\n"
        "Exit status: 0 no input failed, 1 one did, 2 clcheck could not do the job.");
    command.parse();
}

std::vector<VariantId> variantsToExplore(const CaseFile& file, const Selection& selection) {
    VariantPicker picker(selection);
    const auto all = picker.pick(file);
    picker.requireVariantsKnown();
    std::vector<VariantId> thoughtCorrect;
    for (const auto& id : all) {
        if (picker.instantiate(file, id).expectations.empty()) {
            thoughtCorrect.push_back(id);
        }
    }
    picker.requireSettingsKnown();
    return thoughtCorrect.empty() || !selection.variants.empty() ? all : thoughtCorrect;
}

std::string describeInput(const Overrides& input) {
    std::string text;
    for (const auto& word : input.asOptions()) {
        text += (text.empty() ? "" : " ") + shellWord(word);
    }
    return text.empty() ? "the case's own input" : text;
}

std::string describeSearch(const SearchSpace& space, const Exploration& found, TerminalStyle style) {
    const std::string name = fmt::format("{} {}", space.original().caseName, space.original().name);
    if (found.original.verdict == Verdict::Skipped) {
        return fmt::format("{}: skipped: {}\n", name, found.original.reason);
    }
    if (found.failure) {
        return fmt::format(
            "{}{}: input {} of the search failed, with {}.\nThe smallest failing input found:\n\n  {}\n\n",
            renderRun(found.failure->result, style), name, found.tried, describeInput(found.firstFailure),
            found.failure->result.reproduce);
    }
    std::string text = fmt::format("{}: no failure in {}{}.\n", name, counted(found.tried, "input"),
                                   found.ranOutOfTime ? ", when the time was up; --budget gives more" : "");
    if (found.refused > 0 && interruption() == 0) {
        text += fmt::format("  note: {} did not fit the case's data or the device\n",
                            counted(found.refused, "other input"));
    }
    if (const auto unreached = linesNeverRun(found.original); !unreached.empty()) {
        text += fmt::format("  note: {} never ran on any input: {}\n", counted(unreached.size(), "line"),
                            listLines(unreached, found.original));
    }
    for (const auto& remark : space.remarks()) {
        text += "  note: " + remark + "\n";
    }
    if (found.withOtherGroups) {
        text += fmt::format("  note: the kernel relies on the case's group size, {}; it fails with\n    {}\n",
                            formatShape(space.fixedGroup()), found.withOtherGroups->result.reproduce);
    }
    return text;
}

void saveFailure(const CaseFile& file, const VariantId& id, const TrialRun& failure,
                 const std::filesystem::path& path) {
    const auto folder = std::filesystem::absolute(path).parent_path();
    writeFileAtomically(
        path, "# A failing input that 'clcheck explore' found.\n" + file.standaloneText(id, failure.input, folder));
}

}  // namespace

int exploreCommand(Command& command) {
    ExploreOptions options;
    parseExploreOptions(command, options);
    const auto path = onlyCaseFile("explore", options.path);
    if (std::filesystem::exists(options.savePath)) {
        throw Error(fmt::format("--save: {} exists already", options.savePath));
    }
    const CaseFile file(path);
    const auto ids = variantsToExplore(file, options.selection);
    checkReportFiles(options.reports);
    const auto devices = chooseDevices(options.device);

    ProgressLine progress;
    ExploreSettings& settings = options.search;
    settings.run = options.settings();
    settings.run.savesOutputs = false;
    settings.workers = options.workers;
    settings.budgetSeconds /= static_cast<double>(ids.size() * devices.size());
    settings.onProgress = [&](const std::string& text) { progress.show(text); };
    deferInterruption();
    std::vector<RunResult> results;
    bool hasFailed = false;
    for (const auto& id : ids) {
        const SearchSpace space(file, id, options.selection.overrides);
        for (const auto& device : devices) {
            settings.device = device;
            settings.reproduceOptions = options.reproduceOptions(device);
            Exploration found = explore(space, settings);
            progress.print(describeSearch(space, found, terminalStyleFor(STDOUT_FILENO, options.reports.allSites)));
            if (found.failure && !hasFailed && !options.savePath.empty()) {
                saveFailure(file, id, *found.failure, options.savePath);
                progress.print(fmt::format("Saved as {}.\n", options.savePath));
            }
            hasFailed = hasFailed || found.failure;
            results.push_back(std::move(found.failure ? found.failure->result : found.original));
        }
    }
    if (hasFailed && options.savePath.empty()) {
        progress.print(
            "--save FILE keeps it as a case. If your program never uses such an input, say in [params] what is "
            "legal.\n");
    }
    writeReports(results, options.reports);
    if (interruption() != 0) {
        return 128 + interruption();
    }
    return hasFailed ? exitFailed : exitPassed;
}

}  // namespace clcheck
