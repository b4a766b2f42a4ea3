#include "intercept/launch/launch_report.hpp"

#include <algorithm>

#include "intercept/layer/settings.hpp"

namespace clcheck::layer {

LaunchReport::LaunchReport(const Launch& launch, Watch watch)
    : watched_(launch.watched), number_(launch.number), witness_(launch.witness), state_(launch.state), watch_(watch) {
    watched_->results().log.noteLaunchSite(*witness_.launch().command->site.placeholder);
    watched_->results().log.countInFlight(watch_, 1);
}

LaunchReport::~LaunchReport() {
    watched_->results().log.countInFlight(watch_, -1);
}

void LaunchReport::markDeferred() {
    watched_->results().log.countInFlight(Watch::Deferred, 1);
    watched_->results().log.countInFlight(std::exchange(watch_, Watch::Deferred), -1);
}

void LaunchReport::collect(const PendingLaunch& pending) {
    try {
        take(pending.collect(), CheckedBy::Kernel);
    } catch (const cl::Error& failure) {
        hasRun_ = false;
        take({.findings = {findingOf(Rule::UncheckedKernel, {},
                                     "a launch failed or was cancelled, so it has no findings: " + inWords(failure))}},
             CheckedBy::Kernel);
    }
}

void LaunchReport::take(LaunchOutcome outcome, CheckedBy means) {
    outcome_ = std::move(outcome);
    means_ = means;
    if (means == CheckedBy::EarlierLaunch) {
        return;
    }
    for (const auto& output : mappedOutputs) {
        if (const auto written = outcome_.mayHaveCopiedUnwritten() ? output.lock() : nullptr) {
            written->trustOnlyMap();
        }
    }
    seconds_ = watched_->takeSetUpSeconds();
    seconds_.checkedKernel = outcome_.deviceSeconds;
    // Without profiling, the wait is the only measure of its time.
    if (outcome_.ranOnDevice && outcome_.deviceSeconds == 0 && watch_ == Watch::Waiting) {
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
        seconds_.checkedKernel = std::max(0.0, elapsed.count() - seconds_.instrument - seconds_.build);
    }
}

bool LaunchReport::hasErrors() const {
    return outcome_.unsafeToRunPlain ||
           std::ranges::count(watched_->faultsAmong(outcome_.findings), Severity::Error, &Finding::severity) != 0;
}

bool LaunchReport::hasRaces() const {
    return std::ranges::count(outcome_.findings, Kind::Race, &Finding::kind) != 0;
}

void LaunchReport::record() {
    std::vector<Finding>& findings = outcome_.findings;
    if (hasRun_ && !knownFootprints && !footprintKey.empty()) {
        watched_->footprints().remember(footprintKey, outcome_.footprints);
    }
    if (remark) {
        findings.push_back(*remark);
    }
    footprintArguments.resize(hasRun_ ? footprintArguments.size() : 0);
    witness_.complete(watched_->signature(), footprintArguments, footprints(), findings);
    watched_->recordLaunch(hasRun_ ? means_ : CheckedBy::Nothing, number_, findings, seconds_);
    watched_->results().log.addLines(outcome_.coverage, settings().session.countsLines);
    if (snapshot && hasRun_) {
        captureIfWanted(*watched_, number_, findings, *snapshot);
    }
}

}  // namespace clcheck::layer
