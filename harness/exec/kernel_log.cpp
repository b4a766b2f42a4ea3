#include "exec/kernel_log.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <set>

#include "reports/transfer.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clcheck {

struct KernelTally {
    std::uint64_t checked;
    std::uint64_t unchecked;
    std::array<std::int64_t, 2> inFlight;  ///< By Watch.
    double instrumentSeconds;
    double buildSeconds;
    double kernelSeconds;
    /// By the index of the finding. Later sites keep the count of the launch that first had them.
    std::array<std::uint64_t, 8000> repeats;
};

namespace {

KernelTally* mapNewTally(const std::string& path) {
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    void* memory = MAP_FAILED;
    // On a full disk, a first write to a page without a block would end the program.
    if (file >= 0 && (errno = posix_fallocate(file, 0, sizeof(KernelTally))) == 0) {
        memory = mmap(nullptr, sizeof(KernelTally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    }
    const int reason = errno;
    close(file);
    if (memory == MAP_FAILED) {
        throw Error(fmt::format("cannot write {}: {}", path, std::strerror(reason)));
    }
    return static_cast<KernelTally*>(memory);
}

LoggedKernel readKernelLog(std::filesystem::path path) {
    LoggedKernel kernel{unpackRun(readFile(path))};
    RunResult& run = kernel.run;
    KernelTally tally{};
    readFile(path.replace_extension(".tally")).copy(reinterpret_cast<char*>(&tally), sizeof tally);
    if (std::filesystem::exists(path.replace_extension(".findings"))) {
        run.findings = unpackRun(readFile(path)).findings;
    }
    for (std::size_t index = 0; index < std::min(run.findings.size(), tally.repeats.size()); ++index) {
        run.findings[index].count += tally.repeats[index];
    }
    run.checkedLaunches = tally.checked;
    run.uncheckedLaunches = tally.unchecked;
    run.seconds = {
        .instrument = tally.instrumentSeconds, .build = tally.buildSeconds, .checkedKernel = tally.kernelSeconds};
    kernel.running = tally.inFlight[static_cast<int>(Watch::Waiting)];
    kernel.uncollected = tally.inFlight[static_cast<int>(Watch::Deferred)];
    return kernel;
}

}  // namespace

KernelLog::KernelLog(const std::filesystem::path& folder, const RunResult& kernel)
    : stem_(folder / fmt::format("{:020}-{}", std::chrono::steady_clock::now().time_since_epoch().count(), gettid())),
      tally_(mapNewTally(stem_ + ".tally")) {
    writeFileAtomically(stem_ + ".kernel", packRun(kernel));
}

KernelLog::~KernelLog() {
    munmap(tally_, sizeof(KernelTally));
}

void KernelLog::countInFlight(Watch watch, int change) {
    const std::lock_guard lock(mutex_);
    tally_->inFlight[static_cast<int>(watch)] += change;
}

void KernelLog::countLaunch(bool checked, const Timings& seconds) {
    const std::lock_guard lock(mutex_);
    ++(checked ? tally_->checked : tally_->unchecked);
    tally_->instrumentSeconds += seconds.instrument;
    tally_->buildSeconds += seconds.build;
    tally_->kernelSeconds += seconds.checkedKernel;
}

std::vector<Finding> KernelLog::add(const std::vector<Finding>& findings, std::uint64_t launchNumber) {
    const std::lock_guard lock(mutex_);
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
        writeFileAtomically(stem_ + ".findings", packRun(firstFindings_));
    }
    return added;
}

std::vector<LoggedKernel> readKernelLogs(const std::filesystem::path& folder) {
    const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator(folder), {});
    std::vector<LoggedKernel> kernels;
    for (const auto& path : paths) {
        if (path.extension() == ".kernel") {
            kernels.push_back(readKernelLog(path));
        }
    }
    return kernels;
}

std::string siteOf(const Finding& finding) {
    // One place can be unchecked for several reasons. Their figures differ from launch to launch.
    std::string reason = finding.kind == Kind::Unchecked ? finding.message : "";
    std::erase_if(reason, [](char letter) { return letter == ',' || (letter >= '0' && letter <= '9'); });
    const Location& place = finding.location;
    return fmt::format("{} {} {}:{}:{} {}", nameOf(Selector::of(finding)), finding.severity == Severity::Error,
                       place.file, place.line, place.column, reason);
}

}  // namespace clcheck
