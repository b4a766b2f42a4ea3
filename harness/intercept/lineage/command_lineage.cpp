#include "intercept/lineage/command_lineage.hpp"

#include "core/support/error.hpp"
#include "intercept/lineage/deliveries.hpp"
#include "intercept/lineage/keeping.hpp"
#include "intercept/lineage/settle.hpp"
#include "intercept/objects/image_pixels.hpp"

namespace clcheck::layer {
namespace {

constexpr std::size_t mostRowsOfTransfer = 4096;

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
    const auto settleBoth = [&] {
        read = settleTouched(call, source);
        last = settleTouched(call, target);
    };
    if (!origin.isComputed || source.memory.image || target.memory.image || to.empty() ||
        !obstacleTo(settleBoth).empty()) {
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
            lineageOf(*storage) = {
                last, {}, origin.kernel, origin.parameter, true, false, origin.obstacle, 0, origin.hasSeveralTypes};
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

}  // namespace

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

}  // namespace clcheck::layer
