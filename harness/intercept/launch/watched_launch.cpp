#include "intercept/launch/watched_launch.hpp"

#include "driver/commands/group_size.hpp"
#include "driver/commands/memory_views.hpp"
#include "engine/checked/stand_ins.hpp"
#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/hooks/initialisation.hpp"
#include "intercept/hooks/queues.hpp"
#include "intercept/launch/bound_arguments.hpp"
#include "intercept/launch/deferred_launches.hpp"
#include "intercept/launch/late_footprints.hpp"
#include "intercept/launch/launch_report.hpp"
#include "intercept/launch/repeatability.hpp"
#include "intercept/launch/shortcuts.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/objects/own_objects.hpp"
#include "intercept/process/watchpoints.hpp"
#include "intercept/shared/addressed_launch.hpp"

namespace clcheck::layer {
namespace {

/// Lets `exec` show which kernel the program is waiting for.
struct ShownLaunch {
    explicit ShownLaunch(const WatchedKernel& watched) { settings().activity->enterLaunch(watched.name()); }
    ~ShownLaunch() { settings().activity->leaveLaunch(); }
    ShownLaunch(const ShownLaunch&) = delete;
    ShownLaunch& operator=(const ShownLaunch&) = delete;
};

bool isOpenToHost(const host::LaunchArgument& argument) {
    return argument.memory && (argument.memory->storage->hostAddress != 0 || argument.memory->storage->isShared);
}

class WatchedLaunch {
public:
    WatchedLaunch(Call& call, const Launch& launch)
        : call_(call),
          launch_(launch),
          kernel_(launch.watched->signature()),
          records_(recordsOf(launch.witness.launch())),
          range_(withPlainGroupSize(launch.range, launch.queue, launch.handle, kernel_)),
          options_{.waitFor = launch.waitFor,
                   .reachedMemory = memoryReachedBy(launch),
                   .observation = settings().session.countsLines ? Observation::Counts : Observation::Lines},
          repeatability_(repeatabilityOf(launch.witness.launch(), kernel_, options_.reachedMemory)),
          permit_(launch.isHeldUp || repeatability_.mayMeetOthers, kernel_.effects.pollsMemory),
          report_(std::make_shared<LaunchReport>(launch, Watch::Waiting)) {
        options_.mayBlock = permit_.isUnlimited();
        report_->footprintArguments = Model().checker().planFootprints(launch.witness.launch(), kernel_);
        if (repeatability_.obstacle.empty() && options_.reachedMemory.empty() && !kernel_.effects.pollsMemory &&
            Shortcuts::areOpenTo(launch, report_->footprintArguments)) {
            shortcuts_.emplace(call, launch, records_, *report_);
        }
    }

    std::vector<Finding> run() {
        bool isCleared = shortcuts_ && shortcuts_->recall();
        std::optional<ShownLaunch> shown;
        if (!isCleared) {
            shown.emplace(*launch_.watched);
            bind();
            isCleared = clear() || (shortcuts_ && outlastCallbacks() && clear());
        }
        noteAssumptions();
        if (!isCleared) {
            return checkInFull();
        }
        contained([&] {
            allowLateFootprints(launch_, range_, true);
            followPlainLaunch();
            watchHostPointers();
        });
        return {};
    }

private:
    void bind() {
        arguments_ = bindArguments(launch_.witness.launch(), kernel_);
        report_->footprintKey = FootprintMemo::keyOf(kernel_, arguments_, range_, report_->footprintArguments);
        report_->knownFootprints = launch_.watched->footprints().recall(report_->footprintKey);
        if (!report_->knownFootprints) {
            options_.footprintArguments = report_->footprintArguments;
        }
    }

    bool outlastCallbacks() {
        const bool hasEnded = permit_.outlastCallbacks(launch_.queue, launch_.waitFor);
        options_.mayBlock = permit_.isUnlimited();
        return hasEnded;
    }

    bool clear() {
        for (const auto& record : records_) {
            if (record && permit_.isUnlimited() && !hasDeferredLaunches()) {
                record->written->catchUp();
            }
        }
        return shortcuts_ && shortcuts_->clear(arguments_, range_, options_);
    }

    std::vector<Finding> checkInFull() {
        addWrittenMaps(arguments_, records_, launch_.device, options_);
        report_->mappedOutputs = mappedOutputs();
        if (mayBeCaptured(launch_)) {
            contained([&] {
                report_->snapshot = std::make_unique<Capturable>(prepareCapture(launch_, arguments_, options_));
            });
        }
        const auto standIns = repeatability_.obstacle.empty() ? makeStandIns() : nullptr;
        const PendingLaunch pending = standIns ? enqueueOn(*standIns) : enqueueInPlace();
        if (pending.kernelEvent() == nullptr) {
            return pending.collect().findings;
        }
        // From here on the launch counts as checked, whatever fails.
        contained([&] {
            allowLateFootprints(launch_, range_,
                                standIns && options_.reachedMemory.empty() && !kernel_.effects.pollsMemory);
            standIns ? followWatch(pending, standIns) : followReplacement(pending);
            watchHostPointers();
        });
        return {};
    }

    [[nodiscard]] std::vector<std::weak_ptr<WrittenBytes>> mappedOutputs() const {
        std::vector<std::weak_ptr<WrittenBytes>> outputs;
        for (std::size_t index = 0; index < arguments_.size(); ++index) {
            if (kernel_.parameters[index].isWritten && writtenMapOf(arguments_[index])() != nullptr) {
                outputs.push_back(records_[index]->written);
            }
        }
        return outputs;
    }

    void noteAssumptions() {
        static const std::array isChecked{settings().session.checks.has(Kind::Uninitialized),
                                          settings().session.checks.has(Kind::Ordering),
                                          settings().session.checks.has(Kind::HostMemory)};
        const auto note = [&](Assumption assumption, bool isMade) {
            if (isMade && isChecked.at(static_cast<std::size_t>(assumption))) {
                launch_.watched->results().log.noteAssumption(assumption);
            }
        };
        const bool isUnseen = reachesBlocks(options_.reachedMemory);
        note(Assumption::Written, isUnseen || mayReadUntrackedBytes(launch_.witness.launch(), records_, kernel_));
        note(Assumption::Ordered, isUnseen);
        note(Assumption::Untouched, std::ranges::any_of(launch_.arguments(), isOpenToHost));
    }

    void watchHostPointers() {
        if (launch_.isHeldUp || kernel_.effects.pollsMemory) {
            return;
        }
        const host::Launch& launch = launch_.witness.launch();
        for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
            const auto& memory = launch.arguments[index].memory;
            const Parameter& parameter = kernel_.parameters[index];
            if (memory && memory->storage->hostAddress != 0 && !memory->image &&
                launch.arguments[index].mappings.empty() && (parameter.isRead || parameter.isWritten)) {
                call_.afterDriver([&call = call_, span = memory->storage->hostSpanOf(memory->span),
                                   writes = parameter.isWritten](cl_int status) {
                    if (status == CL_SUCCESS) {
                        watchTarget(call.command(), span, writes);
                    }
                });
            }
        }
    }

    /// A launch that nobody waits for must not lend its buffers to one that may run beside it.
    [[nodiscard]] std::shared_ptr<ScratchPool> pool() const {
        const cl::Context context(launch_.kernel.context, true);
        if (permit_.isUnlimited()) {
            return ScratchPool::of(context);
        }
        auto fresh = std::make_shared<ScratchPool>(context);
        const auto scratch = isInOrder(launch_.queue) ? attach<QueueScratch>(launch_.queue()) : nullptr;
        const Model model;
        if (scratch && !scratch->pool) {
            scratch->pool = fresh;
        }
        return scratch ? scratch->pool : fresh;
    }

    std::shared_ptr<StandIns> makeStandIns() try {
        auto standIns = std::make_shared<StandIns>(launch_.queue, *pool(), kernel_, arguments_);
        standIns->fill(options_.waitFor);
        return standIns;
    } catch (const cl::Error& failure) {
        repeatability_.obstacle = "copies of its outputs cannot be made: " + inWords(failure);
        return nullptr;
    }

    PendingLaunch enqueueOn(StandIns& standIns) {
        PendingLaunch pending =
            launch_.watched->checkedAndSilent().enqueue(launch_.queue, standIns.arguments(), range_, options_);
        if (!permit_.isUnlimited()) {
            standIns.release();
        }
        return pending;
    }

    /// Gives the program its event, and keeps the driver from running the plain kernel as well.
    PendingLaunch enqueueInPlace() {
        PendingLaunch pending = launch_.watched->checked()->enqueue(launch_.queue, arguments_, range_, options_);
        if (pending.kernelEvent() != nullptr) {
            call_.answer(CL_SUCCESS);
            call_.needEvent();
            call_.event() = pending.kernelEvent();
            clRetainEvent(call_.event());
        }
        return pending;
    }

    [[nodiscard]] bool await(const PendingLaunch& pending) const {
        return pending.lastEvent() == nullptr || permit_.await(pending.lastEvent);
    }

    void followReplacement(const PendingLaunch& pending) {
        // Integers come out of both kernels alike.
        if (kernel_.effects.computesWithFloats || settings().session.isExact) {
            report_->remark = std::make_unique<Finding>(
                findingOf(Rule::InexactResult, kernel_.location,
                          "the program got the checked kernel's result and not the plain one's, because " +
                              repeatability_.obstacle));
        }
        if (await(pending)) {
            report_->collect(pending);
            report_->record();
            return;
        }
        const bool holdsQueue = repeatability_.mayMeetOthers;
        if (holdsQueue) {
            addBlocker(Blocker::WaitingCommand);
        }
        report_->markDeferred();
        deferLaunch(launch_.queue, pending.kernelEvent, pending.lastEvent, [pending, holdsQueue, report = report_] {
            if (holdsQueue) {
                removeBlocker(Blocker::WaitingCommand);
            }
            report->collect(pending);
            report->record();
        });
    }

    void followWatch(const PendingLaunch& pending, const std::shared_ptr<StandIns>& standIns) {
        if (!await(pending)) {
            followWithoutWaiting(pending, standIns);
            return;
        }
        report_->collect(pending);
        if (report_->hasErrors()) {
            replaceByHarmlessLaunch();
            recordOnceAccepted();
            return;
        }
        if (shortcuts_) {
            shortcuts_->remember(arguments_, options_);
        }
        followPlainLaunch();
    }

    void followPlainLaunch() {
        markUncertainWrites(report_->hasRaces(), false);
        recordOnceAccepted();
    }

    void recordOnceAccepted() {
        call_.afterDriver([report = report_, queue = launch_.queue](cl_int status) {
            if (status != CL_SUCCESS) {
                return;
            }
            // A captured range needs what the launch leaves.
            if (report->snapshot && report->snapshot->arguments) {
                queue.finish();
            }
            report->record();
        });
    }

    /// What the checked kernel will find is not known yet, so the plain one runs in any case.
    void followWithoutWaiting(const PendingLaunch& pending, const std::shared_ptr<StandIns>& standIns) {
        report_->markDeferred();
        const auto isRefused = std::make_shared<std::atomic<bool>>(false);
        call_.afterDriver([isRefused](cl_int status) { *isRefused = status != CL_SUCCESS; });
        deferLaunch(launch_.queue, pending.kernelEvent, pending.lastEvent,
                    [pending, standIns, isRefused, report = report_] {
                        report->collect(pending);
                        if (!*isRefused) {
                            report->record();
                        }
                    });
        call_.followOwnCommand(collectBeforeNextCommand(launch_.queue, pending.lastEvent, pending.hasFaults));
        markUncertainWrites(false, true);
    }

    /// Its own findings are dropped: they would lack the reads of what the first run has marked as written.
    void replaceByHarmlessLaunch() {
        contained([&] {
            const PendingLaunch harmless = enqueueInPlace();
            if (await(harmless)) {
                harmless.collect();
            } else {
                deferLaunch(launch_.queue, harmless.kernelEvent, harmless.lastEvent,
                            [harmless] { harmless.collect(); });
            }
        });
    }

    /// Where the order of work-items decides what is written, the plain kernel may write other bytes than the checked
    /// one.
    void markUncertainWrites(bool hasRaces, bool isDeferred) {
        std::vector<const void*> handles;
        for (std::size_t index = 0; index < records_.size(); ++index) {
            const Parameter& parameter = kernel_.parameters[index];
            if (records_[index] && parameter.isWritten && (hasRaces || parameter.writtenBytesVary)) {
                handles.push_back(launch_.arguments()[index].value->handle());
            }
        }
        followWholeWrites(call_, handles, isDeferred);
    }

    Call& call_;
    const Launch& launch_;
    const KernelSignature& kernel_;
    BufferRecords records_;
    Range range_;
    LaunchOptions options_;
    Repeatability repeatability_;
    PermitToWait permit_;
    std::shared_ptr<LaunchReport> report_;
    std::optional<Shortcuts> shortcuts_;
    std::vector<Argument> arguments_;  ///< A launch with a remembered verdict needs none.
};

}  // namespace

std::vector<Finding> watchLaunch(Call& call, const Launch& launch) {
    const auto ranPlain = [&](const std::string& reason) {
        Finding obstacle = uncheckedBecause(reason);
        obstacle.location = launch.watched->signature().location;
        return std::vector{obstacle};
    };
    if (hasUnseenVariables(launch)) {
        return ranPlain("an extension lets the program reach its variables unseen");
    }
    try {
        return WatchedLaunch(call, launch).run();
    } catch (const UnsupportedArgument& unsupported) {
        return ranPlain(unsupported.what());
    } catch (const std::exception& failure) {
        return ranPlain(explainObstacle(failure));
    }
}

}  // namespace clcheck::layer
