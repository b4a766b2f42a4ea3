// The size, flags, shape and first contents of a buffer, an image or a block of shared memory.

#include <fmt/core.h>

#include "driver/devices/opencl.hpp"
#include "tools/fix_program/calls/call_editor.hpp"

namespace clcheck::fix {
namespace {

void enlarge(CallEditor& editor, const CallGroup& group, int leastCost, const char* verb) {
    for (const auto& [factor, cost] : usualFactors) {
        editor.add(group, {{CallField::Size, scaled(CallField::Size, factor)}}, leastCost + cost, CallPart::ByteCount,
                   [&](const CallFields& before, const CallFields& after) {
                       return fmt::format("{} {} bytes, not {}", verb, after[CallField::Size], before[CallField::Size]);
                   });
    }
}

/// One variable often gives the size of a buffer and of its transfers, or of several buffers.
void enlargeEqualSizes(CallEditor& editor) {
    std::map<std::uint64_t, CallGroup> bySize;
    std::map<std::uint64_t, CallGroup> byMemory;
    for (const SeenCall& call : editor.calls) {
        const std::uint64_t size = call.fields[CallField::Size];
        if (size != 0) {
            bySize[size].calls.push_back(&call);
        }
        if (size != 0 && size == editor.sizeOfMemory(call.fields[CallField::Memory])) {
            byMemory[call.fields[CallField::Memory]].calls.push_back(&call);
        }
    }
    for (const auto* groups : {&bySize, &byMemory}) {
        for (const auto& [key, group] : *groups) {
            if (group.calls.size() > 1) {
                enlarge(editor, group, groups == &bySize ? 12 : 14, "in each of these calls, give the size as");
            }
        }
    }
}

void editFlags(CallEditor& editor, const CallGroup& group) {
    const CallFields& own = group.first().fields;
    const auto offer = [&](cl_mem_flags removed, cl_mem_flags added, int cost, const std::string& message) {
        editor.add(group, {{CallField::Flags, constant((own[CallField::Flags] & ~removed) | added)}}, cost, message);
    };
    constexpr cl_mem_flags restrictions =
        CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY;
    if ((own[CallField::Flags] & restrictions) != 0) {
        offer(restrictions, CL_MEM_READ_WRITE, 20, "make it with `CL_MEM_READ_WRITE`, and no limit on the access");
    }
    if (own[CallField::HasHostPointer] != 0) {
        const bool takesData = (own[CallField::Flags] & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
        offer(CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR, takesData ? 15 : 6, "make it with `CL_MEM_COPY_HOST_PTR`");
        // Without a map, only some devices would let the host see what is in it.
        offer(CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, CL_MEM_USE_HOST_PTR, 26,
              "the buffer is a copy of the host's array, and they must be kept equal: transfer the data, or use "
              "`CL_MEM_USE_HOST_PTR` and map it");
    }
}

void reshapeImage(CallEditor& editor, const CallGroup& group) {
    const CallFields& own = group.first().fields;
    if (own[CallField::Dimensions] >= 2) {
        editor.add(group,
                   {{CallField::Extent0, scaled(CallField::Extent1)},
                    {CallField::Extent1, scaled(CallField::Extent0)},
                    {CallField::RowPitch, constant(0)}},
                   10, "swap the image's width and height");
        for (const Formula& width : {scaled(CallField::Extent0), scaled(CallField::Extent1),
                                     Formula{{CallField::Extent0, CallField::Extent1}}}) {
            editor.add(group,
                       {{CallField::Dimensions, constant(1)},
                        {CallField::Extent0, width},
                        {CallField::Extent1, constant(0)},
                        {CallField::RowPitch, constant(0)}},
                       12, CallPart::Any, [](const CallFields&, const CallFields& after) {
                           return fmt::format("make an image of one dimension and {} pixels",
                                              after[CallField::Extent0]);
                       });
        }
    }
    editor.add(group, {{CallField::RowPitch, constant(0)}}, 11, "pass 0 as the image's row pitch");
    for (const auto& [factor, cost] : usualFactors) {
        editor.add(group, {{CallField::RowPitch, scaled(CallField::RowPitch, factor)}}, 12 + cost,
                   fmt::format("multiply the image's row pitch by {}", factor));
    }
    using Named = std::vector<std::pair<std::uint64_t, const char*>>;
    const auto exchange = [&](CallField field, const Named& siblings) {
        for (const auto& [value, name] :
             std::ranges::count(siblings, own[field], &Named::value_type::first) != 0 ? siblings : Named{}) {
            editor.add(group, {{field, constant(value)}}, 12, fmt::format("give the image `{}`", name));
        }
    };
    exchange(CallField::ChannelOrder, {{CL_RGBA, "CL_RGBA"}, {CL_BGRA, "CL_BGRA"}, {CL_ARGB, "CL_ARGB"}});
    exchange(CallField::ChannelOrder, {{CL_R, "CL_R"}, {CL_A, "CL_A"}, {CL_INTENSITY, "CL_INTENSITY"}});
    exchange(
        CallField::ChannelType,
        {{CL_UNORM_INT8, "CL_UNORM_INT8"}, {CL_UNSIGNED_INT8, "CL_UNSIGNED_INT8"}, {CL_SIGNED_INT8, "CL_SIGNED_INT8"}});
    exchange(CallField::ChannelType, {{CL_UNORM_INT16, "CL_UNORM_INT16"},
                                      {CL_UNSIGNED_INT16, "CL_UNSIGNED_INT16"},
                                      {CL_SIGNED_INT16, "CL_SIGNED_INT16"},
                                      {CL_HALF_FLOAT, "CL_HALF_FLOAT"}});
    exchange(CallField::ChannelType,
             {{CL_FLOAT, "CL_FLOAT"}, {CL_UNSIGNED_INT32, "CL_UNSIGNED_INT32"}, {CL_SIGNED_INT32, "CL_SIGNED_INT32"}});
}

}  // namespace

void proposeMemoryEdits(CallEditor& editor) {
    for (const CallGroup& group : editor.groups(CallKind::CreateBuffer)) {
        enlarge(editor, group, 13, "give the buffer");
        editFlags(editor, group);
        if (group.first().fields[CallField::HasHostPointer] == 0) {
            editor.add(group, {{CallField::Clears, constant(1)}}, 11, "fill the new buffer with zeros");
        }
    }
    enlargeEqualSizes(editor);
    for (const CallGroup& group : editor.groups(CallKind::CreateSubBuffer)) {
        enlarge(editor, group, 12, "give the sub-buffer");
        for (const auto& [factor, cost] : usualFactors) {
            editor.add(group, {{CallField::Offset, scaled(CallField::Offset, factor)}}, 10 + cost,
                       fmt::format("multiply the sub-buffer's origin by {}, since it counts bytes", factor));
        }
    }
    for (const CallGroup& group : editor.groups(CallKind::CreateImage)) {
        editFlags(editor, group);
        reshapeImage(editor, group);
    }
    CallGroup coarse;
    for (const CallGroup& group : editor.groups(CallKind::AllocateShared)) {
        enlarge(editor, group, 13, "allocate");
        if ((group.first().fields[CallField::Flags] & CL_MEM_SVM_FINE_GRAIN_BUFFER) == 0) {
            coarse.calls.insert(coarse.calls.end(), group.calls.begin(), group.calls.end());
        }
    }
    editor.add(coarse, {{CallField::IsMappedBetweenLaunches, constant(1)}}, 10,
               "map this shared memory while the host uses it, and unmap it for each launch");
}

}  // namespace clcheck::fix
