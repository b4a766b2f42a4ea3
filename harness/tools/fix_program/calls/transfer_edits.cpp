// The size, place, direction and waits of a command that moves data.

#include <fmt/core.h>

#include "driver/devices/opencl.hpp"
#include "tools/fix_program/calls/call_editor.hpp"

namespace clcheck::fix {
namespace {

const char* verbFor(CallKind kind) {
    switch (kind) {
        case CallKind::Read:
            return "read";
        case CallKind::Write:
            return "write";
        case CallKind::Fill:
            return "fill";
        case CallKind::Map:
            return "map";
        default:
            return "copy";
    }
}

void resizeTransfer(CallEditor& editor, const CallGroup& group) {
    const SeenCall& call = group.first();
    const auto roomIn = [&](CallField memory, CallField offset) {
        const std::uint64_t size = editor.sizeOfMemory(call.fields[memory]);
        return size - std::min(size, call.fields[offset]);
    };
    std::uint64_t room = roomIn(CallField::Memory, CallField::Offset);
    room = call.kind == CallKind::Copy ? std::min(room, roomIn(CallField::Target, CallField::TargetOffset)) : room;
    const bool fetches = call.kind == CallKind::Read || call.kind == CallKind::Map;
    const auto offer = [&](const Formula& size, int cost) {
        const std::uint64_t bytes = applied({{CallField::Size, size}}, call.fields)[CallField::Size];
        // To fetch less could only keep the program from seeing what is wrong.
        if (bytes != 0 && bytes <= room && (!fetches || bytes >= std::min(room, call.fields[CallField::Size]))) {
            editor.add(group, {{CallField::Size, size}}, cost, CallPart::ByteCount, [&](auto& before, auto& after) {
                return fmt::format("{} {} bytes, not {}", verbFor(call.kind), after[CallField::Size],
                                   before[CallField::Size]);
            });
        }
    };
    offer(constant(room), 9);
    for (const auto& [factor, cost] : usualFactors) {
        offer(scaled(CallField::Size, factor), 8 + cost);
        offer(scaled(CallField::Size, 1, factor), 16 + cost);
    }
}

void moveTransfer(CallEditor& editor, const CallGroup& group, CallField offset) {
    const auto offer = [&](const Formula& formula, int cost) {
        editor.add(
            group, {{offset, formula}}, cost, CallPart::Any, [&](const CallFields& before, const CallFields& after) {
                return fmt::format("give the {} the offset {} in bytes, not {}",
                                   offset == CallField::Offset ? "buffer" : "target", after[offset], before[offset]);
            });
    };
    offer(constant(0), 13);
    for (const auto& [factor, cost] : usualFactors) {
        offer(scaled(offset, factor), 9 + cost);
        offer(scaled(offset, 1, factor), 15 + cost);
        editor.add(group, {{offset, scaled(offset, factor)}, {CallField::Size, scaled(CallField::Size, factor)}},
                   12 + cost, fmt::format("multiply the offset and the size by {}, since both count bytes", factor));
    }
}

void redirectTransfer(CallEditor& editor, const CallGroup& group, CallField memory) {
    const std::uint64_t own = group.first().fields[memory];
    for (const std::uint64_t other : editor.otherMemory(own, group.first())) {
        editor.add(group, {{memory, constant(other)}}, editor.sizeOfMemory(other) == editor.sizeOfMemory(own) ? 12 : 22,
                   fmt::format("use {}, not {}", editor.nameOfMemory(other), editor.nameOfMemory(own)));
    }
}

void reshapeRegion(CallEditor& editor, const CallGroup& group) {
    editor.add(group,
               {{CallField::Extent0, scaled(CallField::Extent1)}, {CallField::Extent1, scaled(CallField::Extent0)}}, 11,
               "swap the width and the height of the region");
    editor.add(group, {{CallField::HostRowPitch, constant(0)}}, 12, "pass 0 as the host's row pitch");
    editor.add(group,
               {{CallField::RowPitch, scaled(CallField::HostRowPitch)},
                {CallField::HostRowPitch, scaled(CallField::RowPitch)}},
               12, "swap the row pitches of the buffer and the host");
    for (const auto& [factor, cost] : usualFactors) {
        for (const auto& [field, name] : {std::pair(CallField::Extent0, "region's width"),
                                          {CallField::Origin0, "origin's first coordinate"},
                                          {CallField::RowPitch, "buffer's row pitch"},
                                          {CallField::HostRowPitch, "host's row pitch"}}) {
            editor.add(group, {{field, scaled(field, factor)}}, 12 + cost,
                       fmt::format("multiply the {} by {}", name, factor));
        }
    }
}

void editTransfer(CallEditor& editor, const CallGroup& group) {
    const CallKind kind = group.first().kind;
    editor.add(group, {{CallField::WaitsBefore, constant(1)}}, 16, "wait for all earlier commands before this call");
    if (kind == CallKind::Copy || kind == CallKind::Fill) {
        editor.add(group, {{CallField::WaitsAfter, constant(1)}}, 18, "wait for this command to end before going on");
    } else {
        editor.add(group, {{CallField::Blocks, constant(1)}}, 8, "make this call blocking, or wait for it");
    }
    if (kind != CallKind::Map) {
        redirectTransfer(editor, group, CallField::Memory);
    }
    if (kind == CallKind::ImageTransfer || kind == CallKind::RectTransfer) {
        reshapeRegion(editor, group);
        return;
    }
    resizeTransfer(editor, group);
    moveTransfer(editor, group, CallField::Offset);
    if (kind == CallKind::Read || kind == CallKind::Write) {
        editor.add(group, {{CallField::IsReversed, constant(1)}}, 12,
                   kind == CallKind::Read ? "copy from the host to the device, not the other way"
                                          : "copy from the device to the host, not the other way");
    } else if (kind == CallKind::Map) {
        editor.add(group, {{CallField::Flags, constant(CL_MAP_READ | CL_MAP_WRITE)}}, 11,
                   "map with `CL_MAP_READ | CL_MAP_WRITE`");
    } else if (kind == CallKind::Copy) {
        redirectTransfer(editor, group, CallField::Target);
        moveTransfer(editor, group, CallField::TargetOffset);
        editor.add(group,
                   {{CallField::Memory, scaled(CallField::Target)}, {CallField::Target, scaled(CallField::Memory)}}, 10,
                   "swap the source and the target of the copy");
        editor.add(group,
                   {{CallField::Offset, scaled(CallField::TargetOffset)},
                    {CallField::TargetOffset, scaled(CallField::Offset)}},
                   10, "swap the two offsets of the copy");
    }
}

}  // namespace

void proposeTransferEdits(CallEditor& editor) {
    for (const CallKind kind : {CallKind::Read, CallKind::Write, CallKind::Copy, CallKind::Fill, CallKind::Map,
                                CallKind::ImageTransfer, CallKind::RectTransfer}) {
        for (const CallGroup& group : editor.groups(kind)) {
            editTransfer(editor, group);
        }
    }
}

}  // namespace clcheck::fix
