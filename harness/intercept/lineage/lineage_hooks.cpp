#include "intercept/lineage/lineage_hooks.hpp"

#include <fmt/core.h>

#include <atomic>

#include "core/support/error.hpp"
#include "driver/commands/memory_views.hpp"
#include "intercept/capture/capture_snapshot.hpp"
#include "intercept/launch/bound_arguments.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/lineage/deliveries.hpp"
#include "intercept/lineage/settle.hpp"
#include "intercept/lineage/traced_data.hpp"
#include "intercept/objects/image_pixels.hpp"
#include "intercept/shared/addressed_launch.hpp"

namespace clcheck::layer {
namespace {

constexpr std::size_t mostRowsOfTransfer = 4096;

std::atomic<bool> hasExpectations = false;

bool keepsLineage() {
    return settings().session.keepsHistory || hasExpectations;
}

/// Gives the reason when the work cannot be done.
std::string obstacleTo(const auto& work) {
    try {
        work();
        return {};
    } catch (const UnsupportedArgument& reason) {
        return reason.what();
    } catch (const Error& reason) {
        return reason.what();
    } catch (const cl::Error& failure) {
        return inWords(failure);
    }
}

Region bytesOfStorage(const host::Touch& touch) {
    return touch.region.shiftedBy(touch.memory.span.begin);
}

StepPointer settleTouched(const Call& call, const host::Touch& touch) {
    const auto waitFor = call.waitList();
    if (!waitFor) {
        throw Error("a command waits for an event that has failed");
    }
    return settleLineage(
        touch.memory, touch.memory.storage->isShared ? nullptr : static_cast<cl_mem>(const_cast<void*>(touch.handle)),
        {call.queue(), *waitFor, call.isHeldUp()});
}

void addPendingWrite(host::Storage& storage, PendingWrite write) {
    constexpr std::size_t mostWrites = 64;
    Lineage& lineage = lineageOf(storage);
    if (lineage.pending.size() == mostWrites) {
        write = {{0, storage.size}, "one of many transfers"};
    }
    if (write.span.size() == storage.size) {
        lineage = {.kernel = lineage.kernel, .parameter = lineage.parameter};
    }
    lineage.pending.push_back(std::move(write));
}

void followPendingWrite(Call& call, const host::Touch& touch) {
    const Region bytes = bytesOfStorage(touch);
    call.afterDriver([&call, storage = touch.memory.storage, bytes](cl_int status) {
        const Model model;
        const PendingWrite write{{}, std::string(call.function()), call.request().site.location()};
        // What lies between the rows is not the command's, so with too many rows nothing is said of it.
        if (status == CL_SUCCESS && bytes.spanCount() > mostRowsOfTransfer) {
            addPendingWrite(*storage, {{0, storage->size}, "one of many transfers"});
        } else if (status == CL_SUCCESS) {
            bytes.forEachSpan([&](Span span) { addPendingWrite(*storage, {span, write.function, write.site}); });
        }
    });
}

/// False when it is as good as a write from the host.
bool followCopy(Call& call, const host::Touch& source, const host::Touch& target) {
    const std::vector<Span> from =
        source.region.spanCount() <= mostRowsOfTransfer ? bytesOfStorage(source).spans() : std::vector<Span>();
    const std::vector<Span> to =
        from.size() == target.region.spanCount() ? bytesOfStorage(target).spans() : std::vector<Span>();
    const Lineage origin = copyOfLineage(*source.memory.storage);
    StepPointer read;
    StepPointer last;
    if (!origin.isComputed || source.memory.image || target.memory.image || to.empty() ||
        !obstacleTo([&] {
             read = settleTouched(call, source);
             last = settleTouched(call, target);
         }).empty()) {
        return false;
    }
    for (std::size_t row = 0; row < from.size(); ++row) {
        last = std::make_shared<const LineageStep>(
            Transfer{.direction = Transfer::Direction::Copy,
                     .buffer = target.memory.storage->number,
                     .offset = to[row].begin,
                     .source = {source.memory.storage->number, from[row].begin, from[row].size()},
                     .function = std::string(call.function()),
                     .site = call.request().site.location()},
            std::vector{last, read});
    }
    call.afterDriver([storage = target.memory.storage, last, origin](cl_int status) {
        if (status == CL_SUCCESS) {
            const Model model;
            lineageOf(*storage) = {last, {}, origin.kernel, origin.parameter, true, false, origin.obstacle};
        }
    });
    return true;
}

Delivery deliveryOf(const Call& call, const host::Request& request, const host::Touch& touch, Region addresses) {
    host::Storage& storage = *touch.memory.storage;
    const Lineage before = copyOfLineage(storage);
    const std::string obstacle =
        before.isComputed && before.obstacle.empty() ? obstacleTo([&] { settleTouched(call, touch); }) : "";
    const Model model;
    Lineage& lineage = lineageOf(storage);
    lineage.isDelivered = true;
    Delivery delivery{std::move(addresses),          bytesOfStorage(touch),  storage.number, storage.size, lineage,
                      std::string(request.function), request.site.location()};
    delivery.pixel = touch.memory.image ? pixelOf(*touch.memory.image) : std::nullopt;
    delivery.lineage.obstacle = obstacle.empty() ? lineage.obstacle : obstacle;
    return delivery;
}

void followDelivery(Call& call, const host::Touch& touch, Region addresses) {
    call.afterDriver([delivery = deliveryOf(call, call.request(), touch, std::move(addresses)),
                      isBlocking = call.request().isBlocking](cl_int status) {
        if (status == CL_SUCCESS) {
            addDelivery(delivery, isBlocking);
        }
    });
}

/// Lives as long as the process, and holds no object of the driver's.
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
        const auto isReadThrough = [&](const host::LaunchArgument& other) {
            return other.memory && other.memory->storage == memory->storage &&
                   kernel.parameters[&other - launch.arguments().data()].isRead;
        };
        // A buffer that is used again for the next result should not bring all earlier ones with it.
        const bool isUsedAgain =
            copyOfLineage(*memory->storage).isDelivered && kernel.parameters[index].isWritten &&
            parts.end() == std::ranges::find(parts, memory->storage->number,
                                             [](const auto& part) { return part.second.buffer; }) &&
            std::ranges::none_of(launch.arguments(), isReadThrough);
        before.push_back(settleLineage(*memory, handle, {launch.queue, launch.waitFor, launch.isHeldUp}, isUsedAgain));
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
            lineage = {step, {}, launched.kernel, index, true};
        } else if (!lineage.isComputed) {
            lineage.kernel = launched.kernel;
            lineage.parameter = index;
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

void startKeepingLineage() {
    hasExpectations = true;
}

void addCommandToLineage(Call& call) {
    if (!keepsLineage()) {
        return;
    }
    using Way = host::Touch::Way;
    const host::Request& request = call.request();
    const host::Touch& first = request.touches.front();
    if (request.isMapping && !request.isUnmap) {
        // The addresses of a buffer's map are known only afterwards, and what it changes counts at the unmap.
        if (first.memory.storage->isShared) {
            followDelivery(call, first, bytesOfStorage(first).shiftedBy(first.memory.storage->sharedAddress));
        }
        return;
    }
    if (first.way == Way::Read && !request.transfers.empty()) {
        followDelivery(call, first, request.transfers.back().host);
    }
    const auto source = std::ranges::find(request.touches, Way::Read, &host::Touch::way);
    for (const host::Touch& touch : request.touches) {
        if (touch.way != Way::Read &&
            (source == request.touches.end() || touch.isHostSide || !followCopy(call, *source, touch))) {
            followPendingWrite(call, touch);
        }
    }
}

void addMapToLineage(Call& call, const Region& addresses) {
    const host::Touch& touch = call.request().touches.front();
    if (keepsLineage() && addresses.byteCount() == touch.region.byteCount()) {
        addDelivery(deliveryOf(call, call.request(), touch, addresses), call.request().isBlocking);
    }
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
