#include "layer/verify/verified_launch.hpp"

#include <algorithm>
#include <chrono>

#include "layer/settings.hpp"
#include "layer/shared/addressed_launch.hpp"
#include "layer/verify/result_comparison.hpp"

namespace clcheck::layer {
namespace {

/// A comparison keeps three more copies on the host.
constexpr std::size_t mostComparedBytes = std::size_t{256} << 20;

PendingLaunch withFinding(PendingLaunch pending, Finding finding) {
    pending.collect = [collect = std::move(pending.collect), finding = std::move(finding)] {
        LaunchOutcome outcome = collect();
        outcome.findings.push_back(finding);
        return outcome;
    };
    return pending;
}

class Rehearsal {
public:
    Rehearsal(const Launch& launch, const std::vector<Argument>& arguments, const LaunchOptions& options)
        : launch_(launch), twin_(*launch.twin), arguments_(arguments), options_(options) {}

    /// Returns why there can be no rehearsal, or nothing. The program's memory is left as it is.
    std::string start(bool needsPlainResult, bool compares) try {
        const KernelEffects& effects = twin_.signature().effects;
        if (effects.followsStoredAddresses) {
            return "it makes pointers from data, and those would lead out of the copies";
        }
        const BufferViews views = viewAsBuffers(launch_, arguments_, false);
        if (!views.obstacle.empty()) {
            return views.obstacle;
        }
        copies_ = std::make_shared<ArgumentCopies>(launch_.queue, twin_.signature(), views.arguments);
        if (effects.pollsMemory && copies_->isSharedWithHost()) {
            return "it may wait for the host to write its memory";
        }
        const bool isSmall = copies_->size() <= mostComparedBytes;
        if (!isSmall && !needsPlainResult) {
            return "its outputs are too large";
        }
        LaunchOptions onCopies = options_;
        onCopies.waitFor = copies_->copyOriginals(options_.waitFor);
        if (compares && isSmall) {
            comparison_.emplace(launch_, *copies_, onCopies.waitFor);
        }
        CheckedKernel& kernel = twin_.checkedAndSilent();
        const double setUpBefore = kernel.instrumentSeconds() + kernel.buildSeconds();
        start_ = std::chrono::steady_clock::now();
        checked_ = kernel.enqueue(launch_.queue, copies_->arguments(), launch_.range, onCopies);
        setUpSeconds_ = kernel.instrumentSeconds() + kernel.buildSeconds() - setUpBefore;
        return checked_.kernelEvent() == nullptr ? "it cannot be checked on copies" : "";
    } catch (const cl::Error& failure) {
        return "copies of its outputs cannot be used: " + inWords(failure);
    } catch (const std::bad_alloc&) {
        return "there is no memory for copies of its outputs";
    }

    /// What the rehearsal will find is not known yet, so the plain kernel runs in any case.
    [[nodiscard]] PendingLaunch finishWithoutWaiting() const {
        return {enqueuePlainKernel(), [copies = copies_, collect = checked_.collect] { return collect(); },
                checked_.lastEvent};
    }

    /// `form` counts the comparison, if one is made.
    PendingLaunch finish(VerificationPlan::Form* form) {
        LaunchOutcome outcome = checked_.collect();
        if (outcome.deviceSeconds == 0) {
            const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
            outcome.deviceSeconds = std::max(elapsed.count() - setUpSeconds_, 1e-9);
        }
        if (outcome.unsafeToRunPlain || hasErrors(outcome)) {
            // Its own findings would lack the reads of what the rehearsal has marked as written since.
            PendingLaunch harmless = twin_.checked()->enqueue(launch_.queue, arguments_, launch_.range, options_);
            if (harmless.kernelEvent() != nullptr) {
                harmless.collect = [collect = std::move(harmless.collect), outcome] {
                    collect();
                    return outcome;
                };
            }
            return harmless;
        }
        const cl::Event event = enqueuePlainKernel();
        // From here on the kernel runs, so no failure may lead to another launch.
        contained([&] {
            event.wait();
            // The checks read unwritten private memory as zero, so copies of it differ.
            if (comparison_ && outcome.unwrittenCopies.empty()) {
                comparison_->judge(arguments_, outcome.findings);
                ++form->comparisons;
            }
        });
        return {event, [outcome] { return outcome; }};
    }

private:
    [[nodiscard]] bool hasErrors(const LaunchOutcome& outcome) const {
        return std::ranges::count(twin_.faultsAmong(outcome.findings), Severity::Error, &Finding::severity) != 0;
    }

    [[nodiscard]] cl::Event enqueuePlainKernel() const {
        cl::Event event =
            enqueueRange(launch_.queue, cl::Kernel(launch_.handle, true), launch_.range, {checked_.kernelEvent});
        clFlush(launch_.queue());
        return event;
    }

    const Launch& launch_;
    KernelTwin& twin_;
    const std::vector<Argument>& arguments_;
    const LaunchOptions& options_;
    std::shared_ptr<ArgumentCopies> copies_;
    std::optional<ResultComparison> comparison_;
    PendingLaunch checked_;
    std::chrono::steady_clock::time_point start_;
    double setUpSeconds_ = 0;
};

}  // namespace

bool needsPlainResult(const KernelTwin& twin) {
    return settings().session.isExact || twin.results().verification.isDistrusted;
}

PendingLaunch enqueueVerified(const Launch& launch, const std::vector<Argument>& arguments,
                              const LaunchOptions& options, VerificationPlan::Form* form) {
    KernelTwin& twin = *launch.twin;
    const bool isExact = needsPlainResult(twin);
    std::string obstacle;
    if (form != nullptr || isExact) {
        Rehearsal rehearsal(launch, arguments, options);
        obstacle = rehearsal.start(isExact, form != nullptr);
        if (obstacle.empty()) {
            return options.mayBlock ? rehearsal.finish(form) : rehearsal.finishWithoutWaiting();
        }
    }
    // A new build starts with launches that are rehearsed, where any can be.
    LaunchOptions routine = options;
    routine.mayChangeForm = !obstacle.empty() || settings().session.neverWaits;
    PendingLaunch pending = twin.checked()->enqueue(launch.queue, arguments, launch.range, routine);
    if (twin.checked()->takeNewsOfTunedForm()) {
        twin.results().verification.startAnew();
    }
    if (!isExact || pending.kernelEvent() == nullptr) {
        return pending;
    }
    return withFinding(
        std::move(pending),
        findingOf(Rule::InexactResult, twin.signature().location,
                  "the program got the checked kernel's result and not the plain one's, because " + obstacle));
}

}  // namespace clcheck::layer
