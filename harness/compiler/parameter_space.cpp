#include "compiler/parameter_space.hpp"

#include <llvm/Support/MathExtras.h>

#include "core/support/text.hpp"

namespace clcheck {
namespace {

std::uint64_t bytesOfHidden(HiddenParameter::Role role, std::uint64_t pointerBytes) {
    using Role = HiddenParameter::Role;
    switch (role) {
        case Role::Stripes:
        case Role::WorkItemBits:
        case Role::ImageWidth:
            return 4;
        case Role::Size:
        case Role::Start:
        case Role::MapOffset:
        case Role::CellOffset:
            return 8;
        case Role::ImageExtent:
            return 16;
        default:
            return pointerBytes;
    }
}

}  // namespace

void requireRoomForParameters(const KernelPlan& plan, const CheckedSource& checked) {
    const clang::ASTContext& context = plan.code.context();
    const DeviceTraits& device = plan.request.device;
    std::uint64_t bytes = 0;
    for (const clang::ParmVarDecl* parameter : plan.code.kernel()->parameters()) {
        const auto alignment =
            static_cast<std::uint64_t>(context.getTypeAlignInChars(parameter->getType()).getQuantity());
        bytes = llvm::alignTo(bytes, alignment) + sizeOf(context, parameter->getType());
    }
    const std::uint64_t own = bytes;
    const std::uint64_t pointerBytes = device.addressBits / 8;
    // The addresses of variables and of blocks come after the kernel's own arguments.
    const std::size_t count = plan.code.kernel()->getNumParams();
    for (std::size_t index = count; index < plan.request.specialization.arguments.size(); ++index) {
        bytes = llvm::alignTo(bytes, pointerBytes) + pointerBytes;
    }
    for (const HiddenParameter& hidden : checked.hiddenParameters) {
        const std::uint64_t size = bytesOfHidden(hidden.role, pointerBytes);
        bytes = llvm::alignTo(bytes, size) + size;
    }
    if (bytes > device.parameterBytes) {
        throw Unsupported(
            fmt::format("its parameters take {} bytes, the checks need {} more, and the device has room for {}",
                        grouped(own), grouped(bytes - own), grouped(device.parameterBytes)),
            plan.code.kernel()->getLocation());
    }
}

}  // namespace clcheck
