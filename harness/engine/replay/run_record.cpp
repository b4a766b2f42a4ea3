#include "engine/replay/run_record.hpp"

#include <algorithm>
#include <utility>

#include "core/protocol/encoding.hpp"
#include "diagnose/suppress/matching.hpp"
#include "diagnose/suppress/silence.hpp"

namespace clcheck {
namespace {

void mergeBySite(std::vector<Finding>& all, std::vector<Finding> more, bool keepsKernelsApart) {
    const std::size_t earlier = all.size();
    for (auto& finding : more) {
        const auto end = all.begin() + static_cast<std::ptrdiff_t>(earlier);
        const auto same = std::find_if(all.begin(), end, [&](const Finding& known) {
            const bool hasSite = finding.workItem && known.workItem;
            return known.kind == finding.kind && known.severity == finding.severity &&
                   known.location == finding.location && (hasSite || known.message == finding.message) &&
                   known.silencedBy == finding.silencedBy &&
                   (!keepsKernelsApart || !known.code || isRepeatOf(known, finding));
        });
        if (same == end) {
            all.push_back(std::move(finding));
        } else {
            same->count += finding.count;
        }
    }
}

}  // namespace

RunRecord::RunRecord(RunResult blank, const RunSettings& settings, double timeoutSeconds, const Channel& channel,
                     std::function<void(RunResult&)> condense)
    : result_(std::move(blank)),
      settings_(settings),
      channel_(channel),
      timeoutSeconds_(timeoutSeconds),
      condense_(std::move(condense)) {}

RunRecord RunRecord::aside() const {
    RunRecord record({}, settings_, timeoutSeconds_, channel_, nullptr);
    record.isFinished_ = isFinished_;
    return record;
}

void RunRecord::add(std::vector<Finding> findings, const std::string& kernel) {
    result_.kernels.insert(kernel);
    std::erase_if(findings, [&](const Finding& finding) { return !settings_.checks.covers(finding); });
    if (findings.empty()) {
        return;
    }
    // Suppressions go by kernel, so only the new findings may be shown to them.
    auto earlier = std::exchange(result_.findings, std::move(findings));
    auto silenced = result_.silenced;
    silence(result_, kernel, settings_.suppressions);
    mergeBySite(result_.findings, std::exchange(result_.findings, std::move(earlier)), settings_.keepsKernelsApart);
    mergeBySite(silenced, {result_.silenced.begin() + std::ssize(silenced), result_.silenced.end()},
                settings_.keepsKernelsApart);
    result_.silenced = std::move(silenced);
    hasNews_ = true;
}

void RunRecord::skip(std::string reason) {
    result_.verdict = Verdict::Skipped;
    result_.reason = std::move(reason);
}

void RunRecord::enter(Phase phase) {
    phase.isOptional = phase.isOptional || isFinished_;
    if (hasNews_) {
        publish();
    }
    channel_.send(MessageType::Phase, encode(phase));
}

void RunRecord::enterHousekeeping(std::string activity, Location location, bool isChecked) {
    enter({std::move(activity), housekeepingLimit(timeoutSeconds_), std::move(location), isChecked});
}

void RunRecord::finish(double launchSeconds) {
    publish();
    isFinished_ = true;
    timeoutSeconds_ = std::min(timeoutSeconds_, launchSeconds);
}

void RunRecord::publish() {
    if (condense_) {
        condense_(result_);
        channel_.send(MessageType::Result, encode(result_));
    }
    hasNews_ = false;
}

}  // namespace clcheck
