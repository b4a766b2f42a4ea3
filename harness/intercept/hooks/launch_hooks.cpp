#include <algorithm>

#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/capture/capture_range.hpp"
#include "intercept/hooks/driver_facts.hpp"
#include "intercept/hooks/hook.hpp"
#include "intercept/hooks/host_types.hpp"
#include "intercept/hooks/initialisation.hpp"
#include "intercept/hooks/kernel_arguments.hpp"
#include "intercept/journal/journal_hooks.hpp"
#include "intercept/launch/deferred_launches.hpp"
#include "intercept/launch/repeatability.hpp"
#include "intercept/launch/watched_launch.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/lineage/launch_lineage.hpp"
#include "intercept/non_finite/derivations.hpp"
#include "intercept/objects/own_objects.hpp"
#include "intercept/shared/addressed_launch.hpp"

namespace clcheck::layer {
namespace {

/// Empty when it is invalid or has no work-items.
std::optional<Range> rangeOf(const LaunchCall& sizes, bool isTask) {
    const auto& [dimensions, offset, global, local] = sizes;
    if (dimensions < 1 || dimensions > 3 || global == nullptr || std::count(global, global + dimensions, 0) != 0) {
        return std::nullopt;
    }
    Range range{.dimensions = dimensions, .isTask = isTask};
    std::copy_n(global, dimensions, range.global.begin());
    if (offset != nullptr) {
        std::copy_n(offset, dimensions, range.offset.begin());
    }
    if (local != nullptr) {
        range.local = {1, 1, 1};
        std::copy_n(local, dimensions, range.local->begin());
    }
    return range;
}

/// Empty for a call that is best answered by the driver.
std::optional<Launch> understand(Call& call, cl_kernel handle, const Range& range) try {
    const auto kernel = attachmentOf<KernelRecord>(handle);
    auto waitFor = call.waitList();
    if (!kernel || !waitFor || !call.witness()) {
        return std::nullopt;
    }
    Launch launch{.handle = handle,
                  .kernel = *kernel,
                  .queue = call.queue(),
                  .range = range,
                  .waitFor = std::move(*waitFor),
                  .isHeldUp = call.isHeldUp(),
                  .witness = call.witness()};
    if (launch.queue.getInfo<CL_QUEUE_CONTEXT>()() != kernel->context) {
        return std::nullopt;
    }
    if (const Model model; const auto* details = model.objects().detailsOf<host::Kernel>(handle)) {
        launch.grants = details->grants;
    }
    launch.device = launch.queue.getInfo<CL_QUEUE_DEVICE>()();
    launch.watched = kernel->program->watchedKernelOf(call.command()->kernel, kernel->context, launch.device);
    launch.watched->prepare();
    attachProgramState(launch);
    launch.number = ++launch.watched->results().launchesOfName;
    launch.numberInRange = countLaunchForRange(launch.watched->name());
    return launch;
} catch (const cl::Error&) {
    return std::nullopt;
}

bool sharesAllMemory(cl_device_id device) {
    cl_device_svm_capabilities sharing = 0;
    clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof sharing, &sharing, nullptr);
    cl_bitfield unifiedSharing = 0;
    clGetDeviceInfo(device, CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, sizeof unifiedSharing, &unifiedSharing,
                    nullptr);
    return (sharing & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0 || unifiedSharing != 0;
}

/// Reports them at once, since the launch may crash. Returns whether it can be checked all the same.
bool checkArguments(Call& call, cl_kernel handle, const Launch& launch, const KernelSignature& signature) {
    const bool isAllShared =
        std::ranges::any_of(launch.arguments(), &host::LaunchArgument::isAddressed) && sharesAllMemory(launch.device);
    const Model model;
    bool isUsable = true;
    for (auto& [finding, isUnusable] : checkAcceptedArguments(
             *model.objects().find(handle), signature, model.objects().seesAllCreations(), isAllShared, call.site())) {
        model->record({.finding = std::move(finding), .standing = HostRecord::Standing::Ignored});
        isUsable = isUsable && !isUnusable;
    }
    return isUsable;
}

/// Nothing is known of it, so it counts as writing all that it could, and as able to wait for the host.
void followUncheckedLaunch(Call& call, const Launch& launch, std::vector<Finding> obstacles) {
    std::vector<const void*> handles;
    for (const host::LaunchArgument& argument : launch.arguments()) {
        handles.push_back(argument.value ? argument.value->handle() : nullptr);
    }
    followWholeWrites(call, handles);
    const bool mayHoldQueue = sharesMemoryWithHost(launch.witness.launch());
    if (mayHoldQueue) {
        call.needEvent();
        addBlocker(Blocker::WaitingCommand);
    }
    call.afterDriver([&call, launch, mayHoldQueue, obstacles = std::move(obstacles)](cl_int status) mutable {
        if (mayHoldQueue && status == CL_SUCCESS) {
            const cl::Event done(call.event(), true);
            deferLaunch(launch.queue, done, done, [] { removeBlocker(Blocker::WaitingCommand); });
        } else if (mayHoldQueue) {
            removeBlocker(Blocker::WaitingCommand);
        }
        if (status == CL_SUCCESS) {
            launch.witness.complete(launch.watched->signature(), {}, {}, obstacles);
            launch.watched->recordLaunch(CheckedBy::Nothing, launch.number, obstacles, {});
            if (launch.numberInRange != 0) {
                leaveOutOfCapturedRange(launch);
            }
        }
    });
}

/// The plain launch is also the answer to whatever goes wrong, so that the program gets the driver's own error code.
void checkLaunch(Call& call, cl_kernel& kernel, const Range& range) {
    const std::shared_lock inUse(ownObjects().users);
    ownObjects().lastLauncher = std::this_thread::get_id();
    collectFinishedLaunches();
    const std::optional<Launch> launch = understand(call, kernel, range);
    if (!launch) {
        call.onSuccess = [&call](void*) {
            Model().checker().report(findingOf(
                Rule::UncheckedKernel, call.site().location(),
                "this launch ran unchecked, because clcheck does not know its queue, its kernel or its events"));
        };
        return;
    }
    cl_kernel own = std::exchange(kernel, launch->handle);
    // The driver has yet to retain it.
    if (launch->homeKernel() != nullptr) {
        call.afterDriver([keptAlive = launch->homeKernel](cl_int) {});
    }
    const WatchedKernel& watched = *launch->watched;
    const bool isLeftOut = !settings().launches.empty() && !settings().launches.contains(launch->number);
    const bool isChecked = !isLeftOut && watched.checked() != nullptr;
    if (isChecked) {
        logTypesOfLaunch(*launch);
    }
    const bool isUsable = isChecked && checkArguments(call, own, *launch, watched.signature());
    contained([&] { journalLaunch(call, *launch, isUsable); });
    contained([&] { addLaunchToLineage(call, *launch, isUsable); });
    contained([&] { deriveByLaunch(call, *launch, isUsable); });
    if (!isChecked) {
        followUncheckedLaunch(
            call, *launch,
            watched.obstacle() && !isLeftOut ? std::vector{*watched.obstacle()} : std::vector<Finding>());
    } else if (!isUsable) {
        Finding obstacle = uncheckedBecause("an argument is not of the kind that its parameter takes");
        obstacle.location = watched.signature().location;
        followUncheckedLaunch(call, *launch, {obstacle});
    } else if (auto obstacles = watchLaunch(call, *launch); !obstacles.empty()) {
        followUncheckedLaunch(call, *launch, std::move(obstacles));
    }
}

void followLaunch(Call& call, cl_command_queue queue, cl_kernel& kernel, const LaunchCall& sizes, bool isTask) {
    checkArgumentLifetimes(call, kernel);
    if (const auto range = rangeOf(sizes, isTask)) {
        host::Request& request = call.request();
        request.kernel = kernel;
        request.workItems = range->workItems();
        request.groupSize = range->local ? (*range->local)[0] * (*range->local)[1] * (*range->local)[2] : 0;
        call.beforeDriver = [&call, &kernel, range] { checkLaunch(call, kernel, *range); };
    }
    call.onFailure = [=](Diagnosis& diagnosis, void*) {
        const auto facts = factsOf(kernel);
        const KernelLimits kernelLimits = limitsOf(kernel, queue);
        const DeviceLimits deviceLimits = limitsOf(queue);
        const Model model;
        diagnoseLaunch(diagnosis, facts.value_or(host::KernelFacts{}), sizes, kernelLimits, deviceLimits);
    };
}

}  // namespace

void hookLaunches(Dispatch& table) {
    hook<CLCHECK_ENTRY(clEnqueueNDRangeKernel)>(
        table, [](Call& call, cl_command_queue queue, cl_kernel& kernel, cl_uint dimensions, auto offset, auto global,
                  auto local, auto...) {
            followLaunch(call, queue, kernel, {dimensions, offset, global, local}, false);
        });
    hook<CLCHECK_ENTRY(clEnqueueTask)>(table, [](Call& call, cl_command_queue queue, cl_kernel& kernel, auto...) {
        static constexpr std::size_t one = 1;
        followLaunch(call, queue, kernel, {.global = &one, .local = &one}, true);
    });
}

}  // namespace clcheck::layer
