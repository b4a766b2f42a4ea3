#include "tools/explore/trial_worker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/process/interruption.hpp"
#include "core/protocol/encoding.hpp"
#include "engine/rounding/first_look.hpp"
#include "tools/run/execute_job.hpp"
#include "tools/run/guess_notes.hpp"
#include "tools/run/job_runner.hpp"
#include "tools/run/verdict.hpp"

namespace clcheck {
namespace {

/// A worker's word on its trial. It sends one before each challenge, so that a crash can be put down to that edit.
struct TrialReport {
    TrialOutcome outcome;
    std::optional<std::size_t> nextEdit;
};

/// The worker's side.
class TrialServer {
public:
    TrialServer(const SearchSpace& space, const RunSettings& settings, const DeviceChoice& device,
                const std::map<std::string, double>& ownAbsoluteLimits, const Channel& channel)
        : space_(space),
          ownAbsoluteLimits_(ownAbsoluteLimits),
          device_(device),
          channel_(channel),
          record_({}, settings, *settings.timeoutSeconds, channel, nullptr),
          search_{[&space](const Overrides& input) { return space.variantOf(input); }},
          runner_({space.original(), device}, record_, &search_) {}

    void serve(const Trial& trial, const Challenge& challenge) {
        const Job job{space_.variantOf(trial.input), device_};
        search_.referenceLaunches.start(std::min(trial.form, SearchForm::Quick));
        TrialOutcome outcome = run(job, trial.input, trial.form, trial.watch);
        if (outcome.refusal.empty() && runner_.context() != nullptr && builds_.insert(buildKeyOf(job.variant)).second) {
            for (const RecordedLaunch& launch : runner_.context()->recording.launches) {
                outcome.signatures.push_back(launch.signature);
            }
        }
        if (outcome.refusal.empty() && outcome.faults.empty() && !trial.edits.empty()) {
            challengeEdits(trial, job.variant, challenge, outcome);
        }
        outcome.endsWorker = outcome.endsWorker || !runner_.canGoOn();
        channel_.send(MessageType::Result, encode(TrialReport{std::move(outcome)}));
    }

private:
    TrialOutcome run(const Job& job, const Overrides& input, SearchForm form, std::uint64_t watch = 0) {
        RunResult& result = record_.result() = blankResult(job, record_.settings());
        search_.launches.start(form, watch);
        Worker::discardOutput();
        try {
            std::filesystem::current_path(job.variant.directory);
            runner_.run(job, input);
        } catch (const std::exception& error) {
            // After any other error the reference may still be at work.
            return {.refusal = error.what(), .endsWorker = dynamic_cast<const CaseError*>(&error) == nullptr};
        }
        const auto refused = std::ranges::find(result.findings, Kind::LaunchError, &Finding::kind);
        if (result.verdict == Verdict::Skipped || refused != result.findings.end()) {
            return {.refusal = result.verdict == Verdict::Skipped ? result.reason : refused->message};
        }
        noteGuesses(job.variant, result);
        TrialOutcome outcome{.coverage = std::move(result.coverage),
                             .comparisons = std::move(search_.launches.comparisons)};
        std::ranges::copy_if(result.findings, std::back_inserter(outcome.faults), [&](const Finding& finding) {
            const bool isStrict = record_.settings().strict;
            return isUnexpected(finding, result, isStrict) && (isStrict || !isOfTinyOutputs(finding, result));
        });
        for (const Finding& finding : result.findings) {
            if (finding.kind != Kind::Unchecked && outcome.faults.empty() && isUnexpected(finding, result, true)) {
                outcome.warnings.push_back({finding.kind, finding.location});
            }
        }
        // The parent watches the time of everything else.
        outcome.isReferenceLate = std::ranges::count(outcome.faults, Kind::Timeout, &Finding::kind) != 0;
        return outcome;
    }

    /// The absolute limit shrinks with the outputs, and a search soon has only tiny ones, as in the tail of a GELU. So
    /// what is merely rounded is held to the limit of the case's own input too.
    [[nodiscard]] bool isOfTinyOutputs(const Finding& finding, const RunResult& result) const {
        const auto limit = ownAbsoluteLimits_.find(finding.object);
        const auto output = std::ranges::find(result.outputs, finding.object, &OutputComparison::name);
        return finding.kind == Kind::Mismatch && limit != ownAbsoluteLimits_.end() && output != result.outputs.end() &&
               isRoundingWithin(*output, limit->second);
    }

    void challengeEdits(const Trial& trial, const Variant& variant, const Challenge& challenge, TrialOutcome& outcome) {
        Recording recording = runner_.context()->recording;
        for (RecordedBuffer& buffer : recording.buffers) {
            auto& outputs = record_.result().outputs;
            if (const auto output = std::ranges::find(outputs, buffer.name, &OutputComparison::name);
                output != outputs.end()) {
                buffer.expected = std::move(output->expected.bytes);
            }
        }
        const auto fails = [&](const Variant& edited) {
            return !run({edited, device_}, trial.input, std::min(trial.form, SearchForm::Quick)).faults.empty();
        };
        for (const std::size_t edit : trial.edits) {
            channel_.send(MessageType::Result, encode(TrialReport{{.failingEdits = outcome.failingEdits}, edit}));
            record_.enterHousekeeping("an edited kernel");
            if (challenge({trial.input, variant, runner_.session(), recording, fails}, edit)) {
                outcome.failingEdits.push_back(edit);
            }
        }
    }

    const SearchSpace& space_;
    const std::map<std::string, double>& ownAbsoluteLimits_;
    const DeviceChoice& device_;
    const Channel& channel_;
    RunRecord record_;
    JobRunner::Search search_;
    JobRunner runner_;
    std::set<std::string> builds_;
};

}  // namespace

TrialWorker::TrialWorker(const SearchSpace& space, const RunSettings& settings, DeviceChoice device,
                         Challenge challenge)
    : space_(space), settings_(settings), device_(std::move(device)), challenge_(std::move(challenge)) {}

void TrialWorker::serve(const Channel& channel) const {
    enterCaseFolder(space_.original().directory);
    for (TrialServer server(space_, settings_, device_, ownAbsoluteLimits, channel);;) {
        server.serve(decode<Trial>(orders_->await()), challenge_);
    }
}

void TrialWorker::stop() {
    if (worker_) {
        worker_.reset();
        // A reference may have started a process that left the worker's group.
        processes_->end({});
    }
}

const std::vector<KernelSignature>* TrialWorker::signaturesOf(const Variant& variant) const {
    const auto known = signatures_.find(buildKeyOf(variant));
    return known == signatures_.end() ? nullptr : &known->second;
}

std::optional<TrialOutcome> TrialWorker::run(const Trial& trial, Clock::time_point deadline) {
    if (!worker_) {
        orders_.emplace();
        processes_.emplace();
        worker_ = std::make_unique<Worker>(std::bind_front(&TrialWorker::serve, this));
    }
    orders_->post(encode(trial));
    PhaseWatch watch({"opening the device", housekeepingLimit(0)});
    TrialReport report;
    while (!worker_->isSilent() && !watch.isOverdue()) {
        if (Clock::now() > deadline || interruption() != 0) {
            stop();
            return std::nullopt;
        }
        const std::vector<Message> messages = worker_->receive(std::chrono::milliseconds(100));
        if (messages.empty() && onWaiting) {
            onWaiting();
        }
        for (const auto& [type, payload] : messages) {
            if (type == MessageType::Phase) {
                auto phase = decode<Phase>(payload);
                const bool isLaunch = phase.limitSeconds == *settings_.timeoutSeconds && trial.limitSeconds != 0;
                phase.limitSeconds = isLaunch ? std::min(phase.limitSeconds, trial.limitSeconds) : phase.limitSeconds;
                watch = PhaseWatch(std::move(phase));
                continue;
            }
            report = type == MessageType::Result ? decode<TrialReport>(payload)
                                                 : TrialReport{{.refusal = payload, .endsWorker = true}};
            if (report.nextEdit) {
                continue;
            }
            if (!report.outcome.signatures.empty()) {
                signatures_[buildKeyOf(space_.variantOf(trial.input))] = std::move(report.outcome.signatures);
            }
            if (report.outcome.endsWorker) {
                stop();
            }
            return std::move(report.outcome);
        }
    }
    if (report.nextEdit) {
        report.outcome.failingEdits.push_back(*report.nextEdit);
    } else {
        report.outcome.faults = {worker_->isSilent() ? crashFinding(watch.phase(), worker_->stop(), worker_->errors())
                                                     : timeoutFinding(watch.phase())};
    }
    stop();
    return std::move(report.outcome);
}

}  // namespace clcheck
