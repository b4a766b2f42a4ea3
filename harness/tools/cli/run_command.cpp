#include "tools/cli/run_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "core/process/interruption.hpp"
#include "reports/terminal.hpp"
#include "tools/cli/case_options.hpp"
#include "tools/cli/progress_line.hpp"
#include "tools/cli/suppression_options.hpp"
#include "tools/run/peers.hpp"
#include "tools/run/reproduce_command.hpp"

namespace clcheck {
namespace {

struct RunOptions : CaseOptions {
    std::vector<std::string> paths;
    std::size_t shard = 1;
    std::size_t shards = 1;
    std::string saveDirectory;
    std::string newSuppressions;
    bool onlyList = false;
};

void parseShard(const std::string& text, RunOptions& options) {
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos) {
        throw Error(fmt::format("'{}' is not of the form I/N, such as 2/4", text));
    }
    options.shard = parseWholeNumber(text.substr(0, slash), 1);
    options.shards = parseWholeNumber(text.substr(slash + 1), options.shard);
}

void parseRunOptions(Command& command, RunOptions& options) {
    command.positional("PATH", "Case files, folders to search for them, or .cl files to check with guessed sizes",
                       options.paths);
    addKernelOptions(command, options.bareKernel);
    addCaseOptions(command, options);
    addInputOptions(command, options.selection.overrides);
    addCoverageOption(command, options.reports);
    addWriteSuppressionsOption(command, options.newSuppressions);
    command.option("--save-outputs", "DIR", "Save each output there as NPY, and as PNG if it is a picture",
                   options.saveDirectory);
    command.option("--shard", "I/N", "Run the Ith of N equal parts, from 1; 'clcheck report' merges their JSON",
                   [&](const std::string& text) { parseShard(text, options); });
    command.flag("--list", "Print file, case and variant, separated by tabs, and run nothing", options.onlyList);
    command.footer(
        "Exit status: 0 every variant did as its case expects, 1 one did not, 2 clcheck could not do the job.\n"
        "A case runs its kernel and its reference with your rights.");
    command.parse();
}

class Run {
public:
    explicit Run(const RunOptions& options) : options_(options), picker_(options.selection) {}

    int perform() {
        for (const auto& path : findCaseFiles(options_.paths, true)) {
            try {
                for (const CaseFile& file : openCases(path, options_.bareKernel, !options_.onlyList)) {
                    load(file);
                }
            } catch (const Error& error) {
                noteBrokenCase(path, error.what());
            }
        }
        if (errors_.empty()) {
            picker_.requireVariantsKnown();
            if (!options_.onlyList) {
                picker_.requireSettingsKnown();
            }
        }
        if (options_.onlyList || (variants_.empty() && !errors_.empty())) {
            return reportErrors(exitPassed);
        }
        checkReportFiles(options_.reports);
        checkNewSuppressions(options_.newSuppressions);
        warnOfUnusableCache();
        const RunSettings settings = options_.settings();
        execute(settings);
        progress_.print(renderSummary(results_, style_));
        printUnmatchedSuppressions(results_, settings.suppressions);
        const bool failed =
            std::any_of(results_.begin(), results_.end(), [](const auto& run) { return run.verdict == Verdict::Fail; });
        const int status = reportErrors(failed ? exitFailed : exitPassed);
        writeReports(results_, options_.reports);
        writeNewSuppressions(results_, options_.newSuppressions);
        return interruption() != 0 ? 128 + interruption() : status;
    }

private:
    void load(const CaseFile& file) {
        const auto ids = picker_.pick(file);
        const bool hasSeveral = file.variants(options_.selection.overrides).size() > 1;
        const PeerFinder peers(file, options_.selection.overrides);
        std::vector<Job> loaded;
        for (const auto& id : ids) {
            const bool isOurs = position_++ % options_.shards == options_.shard - 1;
            if (options_.onlyList) {
                progress_.print(isOurs ? fmt::format("{}\t{}\t{}\n", file.path().string(), file.name(), id.name) : "");
            } else if (Variant variant = picker_.instantiate(file, id); isOurs) {
                requireLocalApplied(variant);
                Job& job =
                    loaded.emplace_back(Job{.variant = std::move(variant), .saveLabel = hasSeveral ? id.name : ""});
                job.peers = peers.of(id, job.variant);
            }
        }
        std::move(loaded.begin(), loaded.end(), std::back_inserter(variants_));
    }

    void requireLocalApplied(const Variant& variant) const {
        const Shape& local = options_.selection.overrides.local;
        const auto tookIt = [&](const LaunchSpec& launch) { return launch.local == local; };
        if (!local.empty() && std::none_of(variant.launches.begin(), variant.launches.end(), tookIt)) {
            throw Error(fmt::format("--local: {} does not have as many sizes as the launch of {}, which is {}",
                                    formatShape(local), variant.caseName, formatShape(variant.launches[0].global)));
        }
    }

    /// It gets a row of its own, so that a report of the other cases does not look complete.
    void noteBrokenCase(const std::filesystem::path& path, const std::string& message) {
        errors_.push_back(message);
        RunResult& result = results_.emplace_back();
        result.caseName = caseNameOf(path);
        result.variant = "default";
        result.caseFile = path;
        result.verdict = Verdict::Fail;
        result.reason = message;
    }

    [[nodiscard]] std::vector<Job> jobsOn(const std::vector<DeviceChoice>& devices) const {
        std::vector<Job> jobs;
        for (const auto& variant : variants_) {
            for (const auto& device : devices) {
                Job& job = jobs.emplace_back(variant);
                job.device = device;
                job.reproduce =
                    reproduceCommand(job.variant, options_.selection.overrides, options_.reproduceOptions(device));
                if (devices.size() > 1) {
                    job.saveLabel += fmt::format("{}device{}", job.saveLabel.empty() ? "" : ".", device.index);
                }
            }
        }
        return jobs;
    }

    void execute(RunSettings settings) {
        settings.keepsKernelsApart = !options_.newSuppressions.empty();
        settings.tracesMismatches = true;
        const auto devices = chooseDevices(options_.device);
        settings.detail = devices.size() > 1 ? OutputDetail::Pictures : settings.detail;
        if (!options_.saveDirectory.empty()) {
            settings.saveDirectory = std::filesystem::absolute(options_.saveDirectory);
        }
        const auto jobs = jobsOn(devices);
        const auto keep = [&](std::size_t, JobOutcome outcome) {
            if (outcome.error.empty()) {
                progress_.print(renderRun(outcome.result, style_));
            } else if (std::find(errors_.begin(), errors_.end(), outcome.error) == errors_.end()) {
                errors_.push_back(outcome.error);
            }
            results_.push_back(std::move(outcome.result));
            return true;
        };
        const auto show = [&](std::size_t ended, const std::string& activity) {
            progress_.show(fmt::format("[{}/{}] {}", ended, jobs.size(), activity));
        };
        deferInterruption();
        runJobs(jobs, settings, {.workers = options_.workers, .onOutcome = keep, .onProgress = show});
    }

    /// They come last, where a long run cannot scroll them away.
    [[nodiscard]] int reportErrors(int statusWithout) const {
        for (const auto& message : errors_) {
            printError(message);
        }
        return errors_.empty() ? statusWithout : exitUnable;
    }

    const RunOptions& options_;
    VariantPicker picker_;
    std::size_t position_ = 0;
    std::vector<Job> variants_;  ///< Without a device yet.
    std::vector<RunResult> results_;
    std::vector<std::string> errors_;
    ProgressLine progress_;
    TerminalStyle style_ = terminalStyleFor(STDOUT_FILENO, options_.reports.allSites);
};

}  // namespace

int runCommand(Command& command) {
    RunOptions options;
    parseRunOptions(command, options);
    return Run(options).perform();
}

}  // namespace clcheck
