#include "intercept/hooks/touches.hpp"

#include "intercept/hooks/initialisation.hpp"
#include "intercept/process/watchpoints.hpp"
#include "intercept/rules/host_memory_rules.hpp"
#include "intercept/shared/allocations.hpp"

namespace clcheck::layer {

void expectUnfollowedWrite(Call& call, cl_mem handle) {
    call.afterDriver([handle](cl_int status) {
        if (status == CL_SUCCESS) {
            stopTrackingInitialisation(handle);
        }
    });
}

bool touch(Call& call, cl_mem handle, const host::Part& part, host::Touch::Way way) {
    auto memory = detailsOf<host::Memory>(handle);
    Region region = memory ? part.within(*memory) : Region();
    if (region.empty()) {
        if (way == host::Touch::Way::Write) {
            expectUnfollowedWrite(call, handle);
        }
        return false;
    }
    call.request().touches.push_back({std::move(*memory), way, std::move(region), false, handle});
    return true;
}

std::optional<Triple> clipToHost(Call& call, const void* pointer, const Box& box) {
    const Model model;
    auto overrun = checkExtent(model.blocks(), host::addressOf(pointer), box.end(), call.function(), call.site());
    if (!overrun) {
        return std::nullopt;
    }
    model.checker().report(std::move(overrun->finding));
    if (!overrun->isCertain) {
        return std::nullopt;
    }
    const Triple sides = box.sidesWithin(overrun->room);
    if (sides[0] == 0) {
        call.refuse(CL_INVALID_VALUE);
    }
    return sides;
}

void useHostMemory(Call& call, const void* pointer, const Box& box, bool fillsHost) {
    host::Request& request = call.request();
    const Region bytes = Region(box).shiftedBy(host::addressOf(pointer));
    request.transfers.push_back({.host = bytes, .fillsHost = fillsHost});
    if (fillsHost && !request.isBlocking && !bytes.empty()) {
        call.afterDriver([&call, hull = bytes.hull()](cl_int status) {
            if (status == CL_SUCCESS && call.command()) {
                watchTarget(call.command(), hull);
            }
        });
    }

    const auto touchHostSide = [&](const std::shared_ptr<host::Storage>& storage, std::size_t address) {
        const Span whole{0, storage->size};
        Region shared = bytes.sharedWith(Region(Span{address, address + whole.end}));
        const bool isOwn = !request.touches.empty() && request.touches.front().memory.storage == storage;
        // An image's rows may lie further apart in the host's memory.
        if (!shared.empty() && !isOwn && !storage->image) {
            request.touches.push_back({{.storage = storage, .span = whole},
                                       fillsHost ? host::Touch::Way::Write : host::Touch::Way::Read,
                                       std::move(shared).shiftedBy(-address),
                                       true});
        }
    };
    const auto allocation = allocations().find(pointer);
    const Model model;
    for (const auto& storage : model.blocks().storagesIn(bytes.hull())) {
        touchHostSide(storage, storage->hostAddress);
    }
    const std::size_t block = allocation ? allocation->block.address : 0;
    if (const auto* memory = model.objects().detailsOf<host::Memory>(reinterpret_cast<const void*>(block))) {
        touchHostSide(memory->storage, block);
    }
}

}  // namespace clcheck::layer
