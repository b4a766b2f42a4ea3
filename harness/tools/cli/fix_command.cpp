#include "tools/cli/fix_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "core/process/interruption.hpp"
#include "reports/printable.hpp"
#include "reports/terminal_fix.hpp"
#include "tools/cli/case_options.hpp"
#include "tools/cli/fix_output.hpp"
#include "tools/cli/fix_program_command.hpp"
#include "tools/fix/tested_causes.hpp"
#include "tools/fix/wording.hpp"

namespace clcheck {
namespace {

struct FixOptions : CaseOptions, SearchOptions {
    std::string path;
};

void parseFixOptions(Command& command, FixOptions& options) {
    command.positional("CASE", "A case file, or the folder that holds it", options.path);
    addCaseOptions(command, options);
    command.option("--seed", "N", "Seed of the generated inputs and of the search (default: the case's, or 1)",
                   [&](const std::string& text) { options.selection.overrides.seed = parseWholeNumber(text); });
    addSearchOptions(command, options);
    command.footer(
        "Of several variants, the first with an error is fixed.\n"
        "For a whole program: clcheck fix [--passes-if REGEX] -- PROGRAM; 'clcheck fix --help --' lists its options.\n"
        "Exit status: 0 a patch is validated, or nothing is to fix; 1 none is; 2 clcheck could not do the job.");
    command.parse();
}

class FixRun {
public:
    explicit FixRun(const FixOptions& options) : options_(options) {}

    int perform() {
        const auto paths = findCaseFiles({options_.path});
        if (paths.size() != 1) {
            throw Error(fmt::format("fix takes one case, and {} holds {}", options_.path, paths.size()));
        }
        const CaseFile file(paths.front());
        const std::vector<VariantId> ids = pickVariants(file);
        checkReportFiles(options_.reports);
        checkReportFiles({.json = options_.patchFile});
        const auto devices = chooseDevices(options_.device);
        if (devices.size() != 1) {
            throw Error("fix takes one device");
        }
        deferInterruption();
        fix::Subject subject{.file = file,
                             .given = options_.selection.overrides,
                             .run = options_.settings(),
                             .device = devices.front(),
                             .reproduceOptions = options_.reproduceOptions(devices.front()),
                             .workers = options_.workers,
                             .budgetSeconds = options_.budgetSeconds,
                             .onProgress = [&](const std::string& text) { progress_.show(text); }};
        if (options_.isVerbose) {
            subject.onStep = [&](const std::string& text) { progress_.print(stepLine(subject.start, text)); };
        }
        for (auto id = ids.begin(); id != ids.end() && interruption() == 0; ++id) {
            subject.id = *id;
            subject.start = Clock::now();
            if (fixVariant(subject)) {
                progress_.print(std::next(id) == ids.end()
                                    ? ""
                                    : "The variants after it were not searched; --variant picks one.\n");
                break;
            }
        }
        return conclude();
    }

private:
    [[nodiscard]] std::vector<VariantId> pickVariants(const CaseFile& file) const {
        VariantPicker picker(options_.selection);
        std::vector<VariantId> ids = picker.pick(file);
        picker.requireVariantsKnown();
        for (const VariantId& id : ids) {
            picker.instantiate(file, id);
        }
        picker.requireSettingsKnown();
        return ids;
    }

    /// False when it has nothing to fix.
    bool fixVariant(const fix::Subject& subject) {
        fix::Fixer fixer(subject);
        const fix::CheckedRun& original = fixer.runOriginal();
        RunResult& result = results_.emplace_back(original.result);
        const std::string name =
            printableLine(result.variant == "default" ? result.caseName : result.caseName + " " + result.variant);
        if (!original.refusal.empty() && interruption() == 0) {
            throw Error(fmt::format("{} cannot run here: {}", name, original.refusal));
        }
        if (original.isClean()) {
            result.fix = Fix{.isComplete = true, .testedOn = "The variant has no error, so there is nothing to fix."};
            progress_.print(name + ": nothing to fix.\n");
        }
        if (original.isClean() || interruption() != 0) {
            return false;
        }
        progress_.print(renderRun(result, style_));
        const fix::Search search = fixer.search();
        result.fix = fix::describeSearch(search, result);
        if (search.offer) {
            fix::markTestedCauses(result, *search.offer);
            files_.emplace(search.offer->patch, fixer.originals(), result.sourceDirectory);
            result.fix->patch = files_->diff();
        }
        progress_.print(renderFix(result, style_));
        return true;
    }

    int conclude() {
        const bool isFixed = !results_.empty() && results_.back().fix && results_.back().fix->isComplete;
        writeReports(results_, options_.reports);
        return deliverPatch(files_, isFixed, options_, progress_);
    }

    const FixOptions& options_;
    ProgressLine progress_;
    TerminalStyle style_ = terminalStyleFor(STDOUT_FILENO);
    std::vector<RunResult> results_;
    std::optional<fix::UserFiles> files_;
};

}  // namespace

int fixCommand(Command& command) {
    if (namesProgramToFix(command.arguments())) {
        return fixProgramCommand(command);
    }
    FixOptions options;
    parseFixOptions(command, options);
    return FixRun(options).perform();
}

}  // namespace clcheck
