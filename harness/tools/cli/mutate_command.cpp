#include "tools/cli/mutate_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <list>

#include "core/process/interruption.hpp"
#include "reports/outcome.hpp"
#include "reports/terminal_mutants.hpp"
#include "tools/cli/case_options.hpp"
#include "tools/cli/fix_output.hpp"
#include "tools/mutate/mutator.hpp"

namespace clcheck {
namespace {

struct MutateOptions : CaseOptions {
    std::vector<std::string> paths;
    std::optional<double> leastScore;
    double budgetSeconds = 180;
    bool isVerbose = false;
    bool onlyList = false;
};

double parsePercent(const std::string& text) {
    char* end = nullptr;
    const double percent = std::strtod(text.c_str(), &end);
    const std::string_view rest = end;
    if (end == text.c_str() || (!rest.empty() && rest != "%") || !(percent >= 0 && percent <= 100)) {
        throw Error(fmt::format("'{}' is not a percentage from 0 to 100", text));
    }
    return percent;
}

void parseMutateOptions(Command& command, MutateOptions& options) {
    command.positional("CASE", "Case files, or folders to search for them", options.paths);
    command.option("--min-score", "PERCENT", "Fail a variant whose case notices a smaller share of the mistakes",
                   [&](const std::string& text) { options.leastScore = parsePercent(text); });
    command.option("--budget", "SECONDS",
                   "Time for each variant; what is not tried by then is not noticed (default: 180)",
                   [&](const std::string& text) { options.budgetSeconds = parseSeconds(text); });
    addCaseOptions(command, options);
    addInputOptions(command, options.selection.overrides);
    command.flag("--verbose", "Print what each step gave, and the edits that are left out", options.isVerbose);
    command.flag("--list", "Print file, case and variant, separated by tabs, and run nothing", options.onlyList);
    command.footer(
        "Without --variant, it takes the variants that have no 'expect'.\n"
        "Exit status: 0 each variant has a score, and none is below --min-score; 1 one is below it, or fails as it "
        "is;\n"
        "2 clcheck could not do the job.");
    command.parse();
}

class MutateRun {
public:
    explicit MutateRun(const MutateOptions& options) : options_(options) {}

    int perform() {
        pickVariants();
        if (picked_.empty()) {
            throw Error(
                "every variant has `expect`, and so a fault of its own; add one without, or name one with --variant");
        }
        if (options_.onlyList) {
            for (const auto& [file, id] : picked_) {
                progress_.print(fmt::format("{}\t{}\t{}\n", file->path().string(), file->name(), id.name));
            }
            return exitPassed;
        }
        checkReportFiles(options_.reports);
        warnOfUnusableCache();
        const RunSettings settings = options_.settings();
        const auto devices = chooseDevices(options_.device);
        deferInterruption();
        for (const auto& [file, id] : picked_) {
            for (const DeviceChoice& device : devices) {
                mutateOne({.file = *file,
                           .id = id,
                           .given = options_.selection.overrides,
                           .run = settings,
                           .device = device,
                           .reproduceOptions = options_.reproduceOptions(device),
                           .workers = options_.workers,
                           .budgetSeconds = options_.budgetSeconds});
            }
        }
        progress_.print(renderSummary(results_, style_));
        writeReports(results_, options_.reports);
        return interruption() != 0 ? 128 + interruption() : status();
    }

private:
    void pickVariants() {
        VariantPicker picker(options_.selection);
        for (const auto& path : findCaseFiles(options_.paths)) {
            const CaseFile& file = files_.emplace_back(path);
            for (const VariantId& id : picker.pick(file)) {
                if (picker.instantiate(file, id).expectations.empty() || !options_.selection.variants.empty()) {
                    picked_.emplace_back(&file, id);
                }
            }
        }
        picker.requireVariantsKnown();
        picker.requireSettingsKnown();
    }

    void mutateOne(fix::Subject subject) {
        subject.onProgress = [&](const std::string& text) { progress_.show(text); };
        if (options_.isVerbose) {
            subject.onStep = [&](const std::string& text) { progress_.print(stepLine(subject.start, text)); };
        }
        JobOutcome outcome = mutate::mutateVariant(subject);
        RunResult& run = results_.emplace_back(std::move(outcome.result));
        const std::optional<double>& score = run.mutation->percent;
        if (score && options_.leastScore && *score < *options_.leastScore) {
            run.verdict = Verdict::Fail;
            run.reason =
                fmt::format("the score is {}, and --min-score asks for {}%", percentText(*score), *options_.leastScore);
            run.reproduce = fmt::format("clcheck mutate {} --min-score {}",
                                        run.reproduce.substr(std::size("clcheck run")), *options_.leastScore);
        }
        if (!outcome.error.empty()) {
            errors_.push_back(outcome.error);
            return;
        }
        if (!score && run.verdict == Verdict::Pass) {
            errors_.push_back(fmt::format("{} has no score: {}", runName(run), run.mutation->notes.front()));
        }
        progress_.print(renderRun(run, style_));
    }

    int status() {
        const auto count = [&](Verdict verdict) { return std::ranges::count(results_, verdict, &RunResult::verdict); };
        if (count(Verdict::Skipped) == std::ssize(results_)) {
            errors_.emplace_back("no variant has a score, since each was skipped");
        }
        std::ranges::for_each(errors_, printError);
        if (!errors_.empty()) {
            return exitUnable;
        }
        return count(Verdict::Fail) > 0 ? exitFailed : exitPassed;
    }

    const MutateOptions& options_;
    std::list<CaseFile> files_;
    std::vector<std::pair<const CaseFile*, VariantId>> picked_;
    std::vector<RunResult> results_;
    std::vector<std::string> errors_;
    ProgressLine progress_;
    TerminalStyle style_ = terminalStyleFor(STDOUT_FILENO, options_.reports.allSites);
};

}  // namespace

int mutateCommand(Command& command) {
    MutateOptions options;
    parseMutateOptions(command, options);
    return MutateRun(options).perform();
}

}  // namespace clcheck
