#include "intercept/lineage/launch_lineage.hpp"

#include <fmt/core.h>

#include <atomic>

#include "core/support/error.hpp"
#include "driver/commands/memory_views.hpp"
#include "intercept/capture/capture_snapshot.hpp"
#include "intercept/launch/bound_arguments.hpp"
#include "intercept/lineage/deliveries.hpp"
#include "intercept/lineage/keeping.hpp"
#include "intercept/lineage/record_lineage.hpp"
#include "intercept/lineage/settle.hpp"
#include "intercept/lineage/traced_data.hpp"
#include "intercept/objects/image_pixels.hpp"
#include "intercept/shared/addressed_launch.hpp"

namespace clcheck::layer {
namespace {

/// A buffer that only takes the next result should not bring all earlier ones with it. It holds for one argument of
/// each storage at most.
bool isUsedAgain(const Launch& launch, const KernelSignature& kernel, std::size_t argument) {
    const auto& storage = launch.arguments()[argument].memory->storage;
    for (std::size_t index = 0; index < launch.arguments().size(); ++index) {
        const auto& other = launch.arguments()[index].memory;
        if (other && other->storage == storage && (index < argument || kernel.parameters[index].isRead)) {
            return false;
        }
    }
    return kernel.parameters[argument].isWritten && copyOfLineage(*storage).isDelivered;
}

StepPointer stepOf(const Launch& launch, LaunchStep step) {
    const KernelSignature& kernel = step.kernel->signature;
    if (kernel.effects.pollsMemory || !memoryReachedBy(launch).empty()) {
        throw Error("it uses memory beyond its arguments, or waits for another to write");
    }
    BufferViews views = viewAsBuffers(launch, bindArguments(launch.witness.launch(), kernel));
    if (!views.obstacle.empty()) {
        throw Error(views.obstacle);
    }
    std::vector<StepPointer> before;
    std::map<std::size_t, BufferBinding> parts;
    for (std::size_t index = 0; index < views.arguments.size(); ++index) {
        cl_mem handle = memoryOf(views.arguments[index]);
        const std::optional<host::Memory>& memory = launch.arguments()[index].memory;
        if (handle == nullptr) {
            continue;
        }
        if (!memory) {
            throw Error("an argument is memory that clcheck does not know");
        }
        before.push_back(settleLineage(*memory, handle, {launch.queue, launch.waitFor, launch.isHeldUp},
                                       isUsedAgain(launch, kernel, index)));
        parts[index] = {memory->storage->number, memory->span.begin, memory->span.size()};
        views.arguments[index] = BufferArgument{};
    }
    std::vector<cl::Event> noEvents;
    step.bindings = takeSnapshot(launch.queue, views.arguments, launch.range, noEvents, SnapshotExtent::Whole).bindings;
    for (const auto& [index, part] : parts) {
        step.bindings[index] = part;
    }
    return std::make_shared<const LineageStep>(std::move(step), std::move(before));
}

bool storeAlike(const ValueType& one, const ValueType& other) {
    return one.element && other.element ? one.element->scalar == other.element->scalar : one.spelling == other.spelling;
}

/// `step` is null for a launch that cannot be replayed.
void finishLaunch(const Launch& launch, const LaunchStep& launched, const StepPointer& step,
                  const std::string& obstacle, const Location& site) {
    const Model model;
    const std::vector<Parameter>& parameters = launched.kernel->signature.parameters;
    for (std::size_t index = 0; index < launch.arguments().size(); ++index) {
        const std::optional<host::Memory>& memory = launch.arguments()[index].memory;
        if (!memory) {
            continue;
        }
        host::Storage& storage = *memory->storage;
        Lineage& lineage = lineageOf(storage);
        const bool isWritten = index >= parameters.size() || parameters[index].isWritten;
        if (isWritten) {
            const Parameter* earlier = lineage.isComputed && !lineage.isDelivered ? parameterOf(lineage) : nullptr;
            const bool hasSeveralTypes =
                earlier != nullptr && index < parameters.size() &&
                (lineage.hasSeveralTypes || !storeAlike(earlier->type, parameters[index].type));
            lineage = {step, {}, launched.kernel, index, true, false, "", memory->span.begin, hasSeveralTypes};
        } else if (!lineage.isComputed) {
            lineage.kernel = launched.kernel;
            lineage.parameter = index;
            lineage.argumentStart = memory->span.begin;
        }
        if (isWritten && !step) {
            const std::string name = launch.watched->name();
            lineage.obstacle = fmt::format("launch {} (`{}`) cannot be replayed: {}", launched.number, name, obstacle);
            lineage.pending = {
                {{0, storage.size}, fmt::format("a launch of `{}`, which is not followed,", name), site}};
        }
        const std::size_t address = storage.isShared ? storage.sharedAddress : storage.hostAddress;
        Delivery whole{Region(Span{address, address + storage.size}),
                       Region(Span{0, storage.size}),
                       storage.number,
                       storage.size,
                       lineage,
                       "the launch",
                       site};
        whole.pixel = memory->image ? pixelOf(*memory->image) : std::nullopt;
        if (index < parameters.size()) {
            offerForTrace(whole, {step, {}, launched.kernel, index, isWritten, false, step ? "" : obstacle},
                          memory->span, launched.number);
        }
        if (isWritten && address != 0 && !storage.image) {
            addDelivery(std::move(whole), false);
        }
    }
}

}  // namespace

std::shared_ptr<const LaunchedKernel> launchedKernelOf(const WatchedKernel& watched) {
    struct Known : std::map<const KernelResults*, std::shared_ptr<const LaunchedKernel>> {};
    const Model model;
    auto& kernel = processWide<Known>()[&watched.results()];
    if (!kernel) {
        kernel = std::make_shared<const LaunchedKernel>(
            LaunchedKernel{watched.identity(), watched.source(), watched.signature()});
    }
    return kernel;
}

void addLaunchToLineage(Call& call, const Launch& launch, bool isUsable) {
    if (!keepsLineage()) {
        return;
    }
    static std::atomic<std::uint64_t> launches = 0;
    const LaunchStep launched{launchedKernelOf(*launch.watched), {}, launch.range, ++launches};
    StepPointer step;
    const std::string obstacle = isUsable ? obstacleTo([&] { step = stepOf(launch, launched); }) : "it is not checked";
    call.afterDriver([=, site = call.site().location()](cl_int status) {
        if (status == CL_SUCCESS) {
            finishLaunch(launch, launched, step, obstacle, site);
        }
    });
}

}  // namespace clcheck::layer
