// Copies, fills and migrations, which stay on the device.

#include "intercept/hooks/hook.hpp"
#include "intercept/hooks/touches.hpp"

namespace clcheck::layer {
namespace {

using host::Part;
using Way = host::Touch::Way;

void followCopy(Call& call, cl_mem source, Part from, cl_mem target, Part to) {
    from.role = "source ";
    to.role = "target ";
    touch(call, source, from, Way::Read);
    touch(call, target, to, Way::Write);
    call.onFailure = [=](Diagnosis& diagnosis, void*) {
        const auto one = detailsOf<host::Memory>(source);
        const auto other = detailsOf<host::Memory>(target);
        if (one && other) {
            diagnoseCopy(diagnosis, from, *one, to, *other);
        }
    };
}

/// The part of a buffer that the pixels take when they are packed.
Part packed(cl_mem image, const Part& pixels, std::size_t offset) {
    const auto memory = detailsOf<host::Memory>(image);
    const Box box{.sides = pixels.box.sides, .unit = memory && memory->image ? memory->image->pixels.unit : 0};
    return Part::range(offset, box.end());
}

void followFill(Call& call, cl_mem handle, const Part& part, const void* pattern, std::size_t patternBytes) {
    touch(call, handle, part, Way::Write);
    call.onFailure = [=](Diagnosis& diagnosis, void*) {
        if (const auto memory = detailsOf<host::Memory>(handle)) {
            diagnosePart(diagnosis, part, *memory);
        }
        diagnosePattern(diagnosis, pattern, patternBytes, part);
    };
}

void followMigration(Call& call, std::span<const cl_mem> handles, cl_mem_migration_flags flags) {
    call.onFailure = [=](Diagnosis& diagnosis, void*) {
        if ((flags & ~cl_mem_migration_flags{CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED}) !=
            0) {
            diagnosis.add(CL_INVALID_VALUE, "{:#x} is no set of migration flags", flags);
        } else if (handles.empty()) {
            diagnosis.add(CL_INVALID_VALUE, "no memory object is given");
        }
    };
    if ((flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) == 0) {
        return;
    }
    for (cl_mem handle : handles) {
        if (const auto memory = detailsOf<host::Memory>(handle)) {
            call.request().touches.push_back(
                {*memory, Way::Discard, Region(Span{0, memory->span.size()}), false, handle});
        }
    }
}

void hookCopies(Dispatch& table) {
    hook<CLCHECK_ENTRY(clEnqueueCopyBuffer)>(
        table, [](Call& call, auto, cl_mem source, cl_mem target, size_t from, size_t to, size_t size, auto...) {
            followCopy(call, source, Part::range(from, size), target, Part::range(to, size));
        });
    hook<CLCHECK_ENTRY(clEnqueueCopyBufferRect)>(
        table, [](Call& call, auto, cl_mem source, cl_mem target, auto from, auto to, auto region, size_t fromRow,
                  size_t fromSlice, size_t toRow, size_t toSlice, auto...) {
            followCopy(call, source, Part::rectangle(from, region, fromRow, fromSlice), target,
                       Part::rectangle(to, region, toRow, toSlice));
        });
    hook<CLCHECK_ENTRY(clEnqueueCopyImage)>(
        table, [](Call& call, auto, cl_mem source, cl_mem target, auto from, auto to, auto region, auto...) {
            followCopy(call, source, Part::pixels(from, region), target, Part::pixels(to, region));
        });
    hook<CLCHECK_ENTRY(clEnqueueCopyImageToBuffer)>(
        table, [](Call& call, auto, cl_mem image, cl_mem buffer, auto origin, auto region, size_t offset, auto...) {
            const Part pixels = Part::pixels(origin, region);
            followCopy(call, image, pixels, buffer, packed(image, pixels, offset));
        });
    hook<CLCHECK_ENTRY(clEnqueueCopyBufferToImage)>(
        table, [](Call& call, auto, cl_mem buffer, cl_mem image, size_t offset, auto origin, auto region, auto...) {
            const Part pixels = Part::pixels(origin, region);
            followCopy(call, buffer, packed(image, pixels, offset), image, pixels);
        });
}

}  // namespace

void hookDeviceCommands(Dispatch& table) {
    hookCopies(table);
    hook<CLCHECK_ENTRY(clEnqueueFillBuffer)>(
        table, [](Call& call, auto, cl_mem buffer, const void* pattern, size_t patternBytes, size_t offset, size_t size,
                  auto...) { followFill(call, buffer, Part::range(offset, size), pattern, patternBytes); });
    hook<CLCHECK_ENTRY(clEnqueueFillImage)>(
        table, [](Call& call, auto, cl_mem image, const void* colour, auto origin, auto region, auto...) {
            followFill(call, image, Part::pixels(origin, region), colour, sizeof(cl_float4));
        });
    hook<CLCHECK_ENTRY(clEnqueueMigrateMemObjects)>(
        table, [](Call& call, auto, cl_uint count, const cl_mem* handles, cl_mem_migration_flags flags, auto...) {
            followMigration(call, {handles, handles == nullptr ? 0 : count}, flags);
        });
}

}  // namespace clcheck::layer
