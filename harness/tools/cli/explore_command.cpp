#include "tools/cli/explore_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "core/process/interruption.hpp"
#include "core/support/files.hpp"
#include "reports/terminal.hpp"
#include "tools/cli/case_options.hpp"
#include "tools/cli/progress_line.hpp"
#include "tools/cli/search_report.hpp"

namespace clcheck {
namespace {

struct ExploreOptions : CaseOptions {
    std::string path;
    std::string savePath;
    ExploreSettings search;
};

void parseExploreOptions(Command& command, ExploreOptions& options) {
    command.positional("CASE", "A case file, the folder that holds it, or a .cl file", options.path);
    addKernelOptions(command, options.bareKernel);
    addCaseOptions(command, options);
    command.option("--seed", "N", "Seed of the search (default: 1)",
                   [&](const std::string& text) { options.search.seed = parseWholeNumber(text); });
    command.option("--budget", "SECONDS", "Search this long at most, and shrink as long again (default: 30)",
                   [&](const std::string& text) { options.search.budgetSeconds = parseSeconds(text); });
    command.option("--trials", "N", "Try this many inputs per variant at most (default: until nothing new turns up)",
                   [&](const std::string& text) { options.search.trials = parseWholeNumber(text, 1); });
    command.option("--save", "FILE", "Write the shrunk failure as a new case file", options.savePath);
    command.footer(
        "Without --variant, the variants that expect no finding are searched. --set holds a param still.\n"
        "Exit status: 0 no input failed, 1 one did, 2 the search was inconclusive, or clcheck could not do the job.");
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

void saveFailure(const CaseFile& file, const VariantId& id, const Overrides& failure,
                 const std::filesystem::path& path) {
    const auto folder = std::filesystem::absolute(path).parent_path();
    writeFileAtomically(path,
                        "# A failing input that 'clcheck explore' found.\n" + file.standaloneText(id, failure, folder));
}

}  // namespace

int exploreCommand(Command& command) {
    ExploreOptions options;
    parseExploreOptions(command, options);
    if (std::filesystem::exists(options.savePath)) {
        throw Error(fmt::format("--save: {} exists already", options.savePath));
    }
    const CaseFile file = openOnlyCase("explore", options.path, options.bareKernel);
    const auto ids = variantsToExplore(file, options.selection);
    checkReportFiles(options.reports);
    const auto devices = chooseDevices(options.device);

    ProgressLine progress;
    ExploreSettings& settings = options.search;
    settings.run = options.settings();
    settings.run.savesOutputs = false;
    settings.workers = options.workers;
    const Clock::time_point start = Clock::now();
    const double budget = settings.budgetSeconds;
    const std::size_t searches = ids.size() * devices.size();
    settings.onProgress = [&](const std::string& text) { progress.show(text); };
    deferInterruption();
    std::vector<RunResult> results;
    bool hasFailed = false;
    for (const auto& id : ids) {
        const SearchSpace space(file, id, options.selection.overrides);
        for (const auto& device : devices) {
            // What one search leaves of its share goes to the others.
            settings.budgetSeconds =
                std::max(budget / static_cast<double>(searches),
                         (budget - secondsSince(start)) / static_cast<double>(searches - results.size()));
            settings.device = device;
            settings.reproduceOptions = options.reproduceOptions(device);
            Exploration found = explore(space, settings);
            progress.print(describeSearch(found, terminalStyleFor(STDOUT_FILENO, options.reports.allSites)));
            if (found.failure && !hasFailed && !options.savePath.empty()) {
                saveFailure(file, id, *found.failure, options.savePath);
                progress.print(fmt::format("Saved as {}.\n", options.savePath));
            }
            hasFailed = hasFailed || found.failure;
            results.push_back(std::move(found.result));
        }
    }
    if (hasFailed && options.savePath.empty()) {
        progress.print(
            "--save FILE keeps it as a case. If your program never uses such an input, say what is legal: in [params], "
            "`constraints`, `range` or `refill`.\n");
    }
    writeReports(results, options.reports);
    if (interruption() != 0) {
        return 128 + interruption();
    }
    const bool isInconclusive = std::ranges::any_of(
        results, [](const RunResult& result) { return result.search && !result.search->doubt.empty(); });
    return hasFailed ? exitFailed : isInconclusive ? exitUnable : exitPassed;
}

}  // namespace clcheck
