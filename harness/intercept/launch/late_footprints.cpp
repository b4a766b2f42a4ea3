#include "intercept/launch/late_footprints.hpp"

#include <algorithm>

#include "engine/checked/stand_ins.hpp"
#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/launch/bound_arguments.hpp"
#include "intercept/launch/deferred_launches.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/objects/own_objects.hpp"

namespace clcheck::layer {
namespace {

using Footprints = std::optional<std::vector<host::Footprint>>;

/// Empty if the program has released one of them.
std::optional<std::vector<Argument>> bindIfAlive(const host::Launch& launch, const KernelSignature& kernel) {
    const Model model;
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const host::LaunchArgument& argument = launch.arguments[index];
        const ParameterKind kind = kernel.parameters[index].kind;
        if (kind == ParameterKind::Value || argument.value->handle() == nullptr) {
            continue;
        }
        const void* handle = argument.value->handle();
        if (const auto block = argument.value->setPointer == nullptr
                                   ? std::nullopt
                                   : model.blocks().blockAt(host::addressOf(handle))) {
            handle = reinterpret_cast<const void*>(block->span.begin);
        }
        const auto& object = model.objects().find(handle);
        const auto* memory = model.objects().detailsOf<host::Memory>(handle);
        if (!object || object->references == 0 ||
            (argument.memory && (memory == nullptr || memory->storage != argument.memory->storage))) {
            return std::nullopt;
        }
    }
    return bindArguments(launch, kernel);
}

Footprints repeatOnStandIns(const host::Launch& launch, WatchedKernel& watched, const Range& range, cl_context context,
                            cl_device_id device) {
    const KernelSignature& kernel = watched.signature();
    const auto arguments = bindIfAlive(launch, kernel);
    if (!arguments) {
        return std::nullopt;
    }
    LaunchOptions options;
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        if (launch.arguments[index].memory) {
            options.footprintArguments.push_back(index);
        }
    }
    const std::string key = FootprintMemo::keyOf(kernel, *arguments, range, options.footprintArguments);
    if (const auto known = watched.footprints().recall(key)) {
        return footprintsOf(launch, *known);
    }
    const cl::Context owner(context, true);
    const cl::CommandQueue queue(owner, cl::Device(device, true));
    const StandIns standIns(queue, *ScratchPool::of(owner), kernel, *arguments);
    standIns.fill(options.waitFor);
    const PendingLaunch pending = watched.checkedAndSilent().enqueue(queue, standIns.arguments(), range, options);
    const LaunchOutcome outcome = pending.collect();
    if (pending.kernelEvent() == nullptr) {
        return std::nullopt;
    }
    watched.footprints().remember(key, outcome.footprints);
    return footprintsOf(launch, outcome.footprints);
}

bool areReadsUnchanged(const host::Launch& launch) {
    const Model model;
    return !hasDeferredLaunches() && std::ranges::all_of(launch.arguments, [](const host::LaunchArgument& argument) {
        const host::Storage* storage = argument.mayRead && argument.memory ? argument.memory->storage.get() : nullptr;
        return storage == nullptr ||
               (storage->version == argument.version && storage->hostAddress == 0 && !storage->isShared);
    });
}

}  // namespace

void allowLateFootprints(const Launch& launch, const Range& range, bool canRepeat) {
    // The model must keep nothing of the driver's alive.
    auto repeat = [range, canRepeat, weakKernel = std::weak_ptr(launch.watched), context = launch.kernel.context,
                   device = launch.device](const host::Launch& modelled, bool readsAreUnchanged) {
        const auto watched = canRepeat ? weakKernel.lock() : nullptr;
        return watched && (readsAreUnchanged || !watched->signature().effects.accessesDependOnData)
                   ? repeatOnStandIns(modelled, *watched, range, context, device)
                   : std::nullopt;
    };
    const Model model;
    launch.witness.launch().repeat = std::move(repeat);
}

void recordLateFootprints(host::CallSite newQueue) {
    const std::shared_lock inUse(ownObjects().users);
    collectFinishedLaunches();
    auto launches = Model().checker().takeUnrecordedLaunches(newQueue);
    const PermitToWait permit(launches.empty(), false);
    while (!launches.empty()) {
        const host::Launch& launch = *launches.front();
        Footprints footprints;
        contained([&] {
            footprints = permit.isUnlimited() ? launch.repeat(launch, areReadsUnchanged(launch)) : std::nullopt;
        });
        const Model model;
        host::Checker::recordLate(launch, footprints);
        launches.pop_front();
    }
}

}  // namespace clcheck::layer
