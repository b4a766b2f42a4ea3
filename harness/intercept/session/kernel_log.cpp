#include "intercept/session/kernel_log.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <set>

#include "core/protocol/encoding.hpp"
#include "core/results/coverage.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace clcheck {

struct KernelTally {
    std::array<std::uint64_t, 4> launches;  ///< By CheckedBy.
    std::array<std::int64_t, 2> inFlight;   ///< By Watch.
    std::array<bool, 4> isAssumed;          ///< By Assumption.
    double instrumentSeconds;
    double buildSeconds;
    double kernelSeconds;
    std::array<char, 4096> lastLaunch;
    /// By the index of the finding. Later sites keep the count of the launch that first had them.
    std::array<std::uint64_t, 8000> repeats;
};

namespace {

/// By Assumption, each with the kind of its check.
constexpr auto assumptionsInWords = std::to_array<std::pair<const char*, const char*>>(
    {{"uninitialized", "memory that may be written unseen, such as mapped or shared memory, has been written"},
     {"ordering", "commands on memory that a kernel reaches through stored pointers are in order"},
     {"host-memory", "the host leaves memory that it shares with a kernel alone until it has waited"},
     {"non-finite", "a launch that reaches shared memory or the program's variables makes no NaN or infinity"}});

std::filesystem::path findingsFileOf(const Session& session, const std::filesystem::path& log) {
    return session.findingFolder() / log.filename().replace_extension(".findings");
}

LoggedKernel readKernelLog(const Session& session, std::filesystem::path path) {
    LoggedKernel kernel{.run = decode<RunResult>(readFile(path)), .file = path};
    RunResult& run = kernel.run;
    KernelTally tally{};
    readFile(path.replace_extension(".tally")).copy(reinterpret_cast<char*>(&tally), sizeof tally);
    if (const auto findings = findingsFileOf(session, path); std::filesystem::exists(findings)) {
        run.findings = decode<RunResult>(readFile(findings)).findings;
    }
    if (std::filesystem::exists(path.replace_extension(".lines"))) {
        run.coverage = decode<RunResult>(readFile(path)).coverage;
    }
    for (std::size_t index = 0; index < std::min(run.findings.size(), tally.repeats.size()); ++index) {
        run.findings[index].count += tally.repeats[index];
    }
    for (std::size_t index = 0; index < assumptionsInWords.size(); ++index) {
        if (tally.isAssumed[index]) {
            run.assumptions.emplace(assumptionsInWords[index]);
        }
    }
    const auto [unchecked, ran, proven, remembered] = tally.launches;
    run.checkedLaunches = ran + proven + remembered;
    run.provenLaunches = proven;
    run.rememberedLaunches = remembered;
    run.uncheckedLaunches = unchecked;
    run.seconds = {
        .instrument = tally.instrumentSeconds, .build = tally.buildSeconds, .checkedKernel = tally.kernelSeconds};
    kernel.running = tally.inFlight[static_cast<int>(Watch::Waiting)];
    kernel.uncollected = tally.inFlight[static_cast<int>(Watch::Deferred)];
    kernel.lastLaunch.file = tally.lastLaunch.data();
    return kernel;
}

/// All files of a kernel have one stem.
std::vector<LoggedKernel> readLogsNamedBy(const std::filesystem::path& folder, std::string_view extension,
                                          const Session& session) {
    const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator(folder), {});
    std::vector<LoggedKernel> kernels;
    for (const auto& path : paths) {
        if (path.extension() == extension) {
            kernels.push_back(readKernelLog(session, session.folder / path.filename().replace_extension(".kernel")));
        }
    }
    return kernels;
}

}  // namespace

KernelLog::KernelLog(const Session& session, const RunResult& kernel)
    : stem_(session.folder /
            fmt::format("{:020}-{}", std::chrono::steady_clock::now().time_since_epoch().count(), gettid())),
      findingsFile_(findingsFileOf(session, stem_)),
      file_(stem_ + ".tally", sizeof(KernelTally)),
      tally_(file_.as<KernelTally>()) {
    writeFileAtomically(stem_ + ".kernel", encode(kernel));
}

void KernelLog::countInFlight(Watch watch, int change) {
    const std::lock_guard lock(mutex_);
    tally_->inFlight[static_cast<int>(watch)] += change;
}

void KernelLog::noteLaunchSite(std::string_view placeholder) {
    const std::lock_guard lock(mutex_);
    tally_->lastLaunch[placeholder.copy(tally_->lastLaunch.data(), tally_->lastLaunch.size() - 1)] = 0;
}

void KernelLog::noteAssumption(Assumption assumption) {
    const std::lock_guard lock(mutex_);
    tally_->isAssumed[static_cast<int>(assumption)] = true;
}

void KernelLog::countLaunch(CheckedBy means, const Timings& seconds) {
    const std::lock_guard lock(mutex_);
    ++tally_->launches[static_cast<int>(means)];
    tally_->instrumentSeconds += seconds.instrument;
    tally_->buildSeconds += seconds.build;
    tally_->kernelSeconds += seconds.checkedKernel;
}

std::vector<Finding> KernelLog::add(const std::vector<Finding>& findings, std::uint64_t launchNumber) {
    const std::lock_guard lock(mutex_);
    if (!findings.empty() && !indexBySite_.empty() && !std::filesystem::exists(findingsFile_)) {
        std::fill_n(tally_->repeats.begin(), std::min(indexBySite_.size(), tally_->repeats.size()), 0);
        indexBySite_.clear();
        firstFindings_.findings.clear();
    }
    std::vector<Finding> added;
    for (const Finding& finding : findings) {
        const auto [site, isNew] = indexBySite_.emplace(siteOf(finding), indexBySite_.size());
        if (isNew) {
            added.push_back(finding);
            if (launchNumber > 1) {
                added.back().notes.push_back(
                    {fmt::format("first seen in launch {} of this kernel", grouped(launchNumber))});
            }
            firstFindings_.findings.push_back(added.back());
        } else if (site->second < tally_->repeats.size()) {
            tally_->repeats[site->second] += finding.count;
        }
    }
    // A process that outlives `exec` must not bring the session's folder back.
    if (!added.empty() && std::filesystem::exists(stem_ + ".kernel")) {
        try {
            writeFileAtomically(findingsFile_, encode(firstFindings_));
        } catch (const Error& failure) {
            throw Error(fmt::format("{} at line {} of a kernel: {}", nameOf(added.front().kind),
                                    added.front().location.line, failure.what()));
        }
    }
    return added;
}

void KernelLog::addLines(const std::vector<LineCoverage>& lines, bool areCounted) {
    if (lines.empty()) {
        return;
    }
    const std::lock_guard lock(mutex_);
    addCoverage(reached_.coverage, lines, areCounted);
    if (std::filesystem::exists(stem_ + ".kernel")) {
        writeFileAtomically(stem_ + ".lines", encode(reached_));
    }
}

std::vector<LoggedKernel> readKernelLogs(const Session& session) {
    return readLogsNamedBy(session.folder, ".kernel", session);
}

std::vector<LoggedKernel> readFaultyKernelLogs(const Session& session) {
    return readLogsNamedBy(session.findingFolder(), ".findings", session);
}

std::string siteOf(const Finding& finding) {
    const Location& place = finding.location;
    return fmt::format("{} {} {}:{}:{} {}", nameOf(Selector::of(finding)), finding.severity == Severity::Error,
                       place.file, place.line, place.column, fmt::join(finding.parties, "\n"));
}

}  // namespace clcheck
