#include "intercept/hooks/hook.hpp"
#include "intercept/hooks/host_types.hpp"
#include "intercept/hooks/initialisation.hpp"
#include "intercept/hooks/touches.hpp"
#include "intercept/lineage/command_lineage.hpp"
#include "intercept/non_finite/sightings.hpp"
#include "intercept/process/watchpoints.hpp"

namespace clcheck::layer {
namespace {

/// An image's pitches are known when the call has returned; a buffer has none.
void followMap(Call& call, cl_mem handle, cl_bool isBlocking, cl_map_flags flags, const host::Part& part,
               const std::size_t* rowPitch, const std::size_t* slicePitch) {
    const bool isWritable = (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
    host::Request& request = call.request();
    request.isBlocking = isBlocking != CL_FALSE;
    request.isMapping = true;
    call.onFailure = [=](Diagnosis& diagnosis, void*) {
        host::diagnoseMapFlags(diagnosis, flags);
        if (const auto memory = detailsOf<host::Memory>(handle)) {
            diagnosePart(diagnosis, part, *memory);
            diagnoseHostAccess(diagnosis, *memory, isWritable);
            if ((flags & CL_MAP_READ) != 0 && isWritable) {
                diagnoseHostAccess(diagnosis, *memory, false);
            }
            if (memory->image &&
                (rowPitch == nullptr || (slicePitch == nullptr && memory->image->pixels.sides[2] > 1))) {
                diagnosis.add(CL_INVALID_VALUE, "the pointer for the {} pitch is null",
                              rowPitch == nullptr ? "row" : "slice");
            }
        }
    };
    if (!touch(call, handle, part, isWritable ? host::Touch::Way::Write : host::Touch::Way::Read)) {
        return;
    }
    call.onSuccess = [=, &call](void* pointer) {
        const Triple& sides = part.box.sides;
        const std::size_t slices = slicePitch == nullptr ? 0 : *slicePitch;
        const bool isRowArray = call.request().touches.front().memory.image &&
                                call.request().touches.front().memory.image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
        const std::size_t size = rowPitch == nullptr
                                     ? sides[0]
                                     : std::max({*rowPitch * sides[1], slices * sides[isRowArray ? 1 : 2],
                                                 call.request().touches.front().region.byteCount()});
        if (call.command()) {
            Model().checker().map(call.request(), call.command(), handle,
                                  {host::addressOf(pointer), host::addressOf(pointer) + size});
        }
        if (call.command() && isBlocking == CL_FALSE && rowPitch == nullptr) {
            watchTarget(call.command(), {host::addressOf(pointer), host::addressOf(pointer) + size});
        }
        if ((flags & CL_MAP_WRITE_INVALIDATE_REGION) == 0) {
            const Region addresses(Span{host::addressOf(pointer), host::addressOf(pointer) + size});
            contained([&] { addMapToLineage(call, addresses); });
            contained([&] { scanOnceMapped(call, addresses); });
        }
        if (flags == CL_MAP_READ) {
            checkReadBack(call, handle);
        }
    };
}

void followUnmap(Call& call, cl_mem handle, const void* pointer) {
    const Model model;
    const host::Mapping* mapping = model.blocks().findMapping(handle, host::addressOf(pointer));
    const auto* memory = model.objects().detailsOf<host::Memory>(handle);
    if (mapping == nullptr || memory == nullptr) {
        call.onFailure = [=](Diagnosis& diagnosis, void*) {
            diagnoseUnmap(diagnosis, Model().blocks(), handle, pointer);
        };
        return;
    }
    call.request().isMapping = call.request().isUnmap = true;
    if (mapping->isWritable) {
        // The shift wraps around, and so goes back to the start of the memory object.
        call.request().touches.push_back(
            {*memory, host::Touch::Way::Write, Region(mapping->region).shiftedBy(-memory->span.begin)});
    }
    model.checker().unmap(handle, host::addressOf(pointer), call.site());
}

}  // namespace

void hookMappings(Dispatch& table) {
    hook<CLCHECK_ENTRY(clEnqueueMapBuffer)>(table, [](Call& call, auto, cl_mem buffer, cl_bool isBlocking,
                                                      cl_map_flags flags, size_t offset, size_t size, auto...) {
        followMap(call, buffer, isBlocking, flags, host::Part::range(offset, size), nullptr, nullptr);
    });
    hook<CLCHECK_ENTRY(clEnqueueMapImage)>(
        table, [](Call& call, auto, cl_mem image, cl_bool isBlocking, cl_map_flags flags, auto origin, auto region,
                  size_t* rowPitch, size_t* slicePitch, auto...) {
            followMap(call, image, isBlocking, flags, host::Part::pixels(origin, region), rowPitch, slicePitch);
        });
    hook<CLCHECK_ENTRY(clEnqueueUnmapMemObject)>(table, [](Call& call, auto, cl_mem handle, void* pointer, auto...) {
        followTypeOfUnmap(call, handle, pointer);
        followUnmap(call, handle, pointer);
    });
}

}  // namespace clcheck::layer
