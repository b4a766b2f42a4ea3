#include "engine/checked/hidden_arguments.hpp"

#include <algorithm>

namespace clcheck {
namespace {

cl_int4 asVector(const std::array<std::size_t, 3>& extent) {
    return {{static_cast<cl_int>(extent[0]), static_cast<cl_int>(extent[1]), static_cast<cl_int>(extent[2]), 0}};
}

}  // namespace

void setHiddenArguments(CheckedProgram& program, const LaunchShape& shape, const HiddenMemory& memory) {
    using Role = HiddenParameter::Role;
    cl::Kernel& kernel = program.kernel;
    auto index = static_cast<cl_uint>(shape.arguments.size());
    for (const HiddenParameter& hidden : program.source().hiddenParameters) {
        const auto [role, id] = hidden;
        const MemoryObject& object = program.source().objects[hidden.namesArgument() ? nullObject : id];
        const auto parameter = static_cast<std::size_t>(object.parameter);
        const Placement placement = object.parameter < 0 ? Placement{} : shape.placements[parameter];
        switch (role) {
            case Role::Log:
                kernel.setArg(index++, memory.log);
                break;
            case Role::Stripes:
                kernel.setArg(index++, static_cast<cl_uint>(program.stripes()));
                break;
            case Role::WorkItemBits:
                kernel.setArg(index++, cl_uint{shape.workItemBits()});
                break;
            case Role::LocalShadow:
                kernel.setArg(index++, cl::Local(std::max(program.localShadowBytes(shape), sizeof(cl_ulong))));
                break;
            case Role::Size:
                kernel.setArg(index++, cl_ulong{placement.size});
                break;
            case Role::Start:
                kernel.setArg(index++, cl_ulong{addressedIn(shape.arguments[parameter])->start});
                break;
            case Role::ImageWidth:
                kernel.setArg(index++, static_cast<cl_int>(std::get<ImageArgument>(shape.arguments[id]).width()));
                break;
            case Role::ImageExtent:
                kernel.setArg(index++, asVector(std::get<ImageArgument>(shape.arguments[id]).extent()));
                break;
            case Role::ImageMap:
                kernel.setArg(index++, std::get<ImageArgument>(shape.arguments[id]).writtenMap);
                break;
            case Role::ImageCells:
                kernel.setArg(index++, *memory.cells.at(id));
                break;
            case Role::Board:
                kernel.setArg(index++, *memory.cells.at(boardStorage));
                break;
            case Role::Map:
                kernel.setArg(index++, std::get<BufferArgument>(shape.arguments[parameter]).writtenMap);
                break;
            case Role::MapOffset: {
                const bool hasMap = std::get<BufferArgument>(shape.arguments[parameter]).writtenMap() != nullptr;
                kernel.setArg(index++, cl_ulong{hasMap ? placement.offsetInParent : 0});
                break;
            }
            case Role::Cells:
                kernel.setArg(index++, *memory.cells.at(placement.storage));
                break;
            case Role::Footprint:
                kernel.setArg(index++, *memory.footprints.at(id).buffer);
                break;
            case Role::Observations:
                kernel.setArg(index++, memory.observations);
                break;
            case Role::SpilledCells:
                kernel.setArg(index++, *memory.cells.at(spilledStorage));
                break;
            case Role::CellOffset:
                kernel.setArg(index++, cl_ulong{placement.offsetInStorage / object.granule * object.cellWords});
                break;
        }
    }
}

}  // namespace clcheck
