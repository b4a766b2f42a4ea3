#include "intercept/launch/watched_kernel.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/support/console.hpp"
#include "diagnose/suppress/silence.hpp"
#include "driver/devices/drivers.hpp"
#include "driver/probes/describe.hpp"
#include "engine/checked/without_printf.hpp"
#include "intercept/layer/settings.hpp"

namespace clcheck::layer {
namespace {

Finding kernelNotUnderstood(const ProgramDescription& description) {
    if (description.buildErrors.empty()) {
        return uncheckedBecause("clcheck does not find it in the program's source");
    }
    const Finding& error = description.buildErrors.front();
    Finding finding = uncheckedBecause("Clang does not accept its source: " + error.message);
    finding.location = error.location;
    return finding;
}

}  // namespace

WatchedKernel::WatchedKernel(std::shared_ptr<const Build> build, std::string name, cl_context context,
                             cl_device_id device)
    : build_(std::move(build)), context_(context), device_(device), identity_{.caseName = std::move(name)} {}

void WatchedKernel::prepare() {
    const std::lock_guard lock(mutex_);
    if (results_ != nullptr) {
        return;
    }
    const cl::Device device(device_, true);
    identity_.device = device.getInfo<CL_DEVICE_NAME>();
    identity_.driver = driverName(cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
                                  device.getInfo<CL_DRIVER_VERSION>());
    if (settings().kernels.selects(name())) {
        obstacle_ = build_->obstacle;
        try {
            if (!obstacle_) {
                createCheckedKernel();
            }
        } catch (const std::exception& failure) {
            obstacle_ = uncheckedBecause(explainObstacle(failure));
        }
    }
    results_ = &resultsOf(identity_, build_->fingerprint);
}

void WatchedKernel::createCheckedKernel() {
    const cl::Device device(device_, true);
    ProgramDescription description = describeProgram(source(), device);
    identity_.sources = std::move(description.files);
    identity_.mainSource = source().front().path;
    const auto found = std::ranges::find(description.kernels, name(), &KernelSignature::name);
    if (found == description.kernels.end()) {
        obstacle_ = kernelNotUnderstood(description);
        return;
    }
    signature_ = *found;
    if (std::ranges::count(source(), signature_.location.file, &SourceUnit::path) != 0) {
        identity_.mainSource = signature_.location.file;
    }
    checked_ = std::make_unique<CheckedKernel>(cl::Context(context_, true), device, source(), signature_,
                                               settings().session.checks);
}

CheckedKernel& WatchedKernel::checkedAndSilent() {
    const std::lock_guard lock(mutex_);
    if (signature_.effects.prints && !silent_) {
        silent_ =
            std::make_unique<CheckedKernel>(cl::Context(context_, true), cl::Device(device_, true),
                                            withoutPrintf(source(), signature_), signature_, settings().session.checks);
    }
    return silent_ ? *silent_ : *checked_;
}

Timings WatchedKernel::takeSetUpSeconds() {
    const std::lock_guard lock(mutex_);
    Timings total{.instrument = checked_->instrumentSeconds(), .build = checked_->buildSeconds()};
    if (silent_) {
        total.instrument += silent_->instrumentSeconds();
        total.build += silent_->buildSeconds();
    }
    const Timings taken = std::exchange(setUpTaken_, total);
    return {.instrument = total.instrument - taken.instrument, .build = total.build - taken.build};
}

void WatchedKernel::recordLaunch(CheckedBy means, std::uint64_t number, const std::vector<Finding>& findings,
                                 const Timings& seconds) {
    results_->log.countLaunch(means, seconds);
    auto added = results_->log.add(findings, number);
    // The program may have put a file of its own in place of the terminal.
    if (settings().session.announcesErrors && !added.empty() && isatty(STDERR_FILENO) != 0) {
        for (const Finding& fault : faultsAmong(std::move(added))) {
            printTo(stderr, "clcheck: {} in {}, line {}; details follow when the program ends\n", nameOf(fault.kind),
                    name(), fault.location.line);
        }
    }
}

std::vector<Finding> WatchedKernel::faultsAmong(std::vector<Finding> findings) const {
    std::erase_if(findings, [](const Finding& finding) {
        return finding.kind == Kind::Unchecked || (finding.severity == Severity::Warning && !settings().session.strict);
    });
    if (findings.empty()) {
        return {};
    }
    // As in the report, a site is judged once, by its first finding, and suppressions count the sites of all launches.
    const std::lock_guard lock(judgedMutex_);
    std::vector<Finding> fresh;
    std::ranges::copy_if(findings, std::back_inserter(fresh),
                         [&](const Finding& finding) { return judgedSites_.insert(siteOf(finding)).second; });
    if (!fresh.empty()) {
        RunResult run{.findings = std::move(fresh), .silenced = std::move(silenced_), .sources = identity_.sources};
        silence(run, name(), settings().suppressions);
        silenced_ = std::move(run.silenced);
        for (const Finding& finding : silenced_) {
            silencedSites_.insert(siteOf(finding));
        }
    }
    std::erase_if(findings, [&](const Finding& finding) { return silencedSites_.contains(siteOf(finding)); });
    return findings;
}

}  // namespace clcheck::layer
