#include "intercept/shared/addressed_launch.hpp"

#include <algorithm>

#include "driver/commands/memory_views.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/shared/allocations.hpp"

namespace clcheck::layer {
namespace {

std::atomic<bool> areVariablesReachedUnseen = false;

bool hasSelectedUser(const VariableHome& variables) {
    return std::ranges::any_of(variables.users,
                               [](const VariableUser& user) { return settings().kernels.selects(user.kernel); });
}

/// OpenCL does not say whether those share their variables.
bool mixesSubDevices(const cl::Context& context) {
    const auto devices = context.getInfo<CL_CONTEXT_DEVICES>();
    return devices.size() > 1 && std::ranges::any_of(devices, [](const cl::Device& device) {
               return device.getInfo<CL_DEVICE_PARENT_DEVICE>()() != nullptr;
           });
}

ProgramState createState(const Launch& launch) {
    ProgramState state;
    contained([&] {
        if (launch.watched->source().empty()) {
            return;
        }
        const cl::Context context(launch.kernel.context, true);
        const cl::Device device(launch.device, true);
        state = ProgramState(describeVariables(launch.watched->source(), device));
        if (hasSelectedUser(state.variables()) && !areVariablesReachedUnseen && !mixesSubDevices(context)) {
            state.buildHome(context, device);
        }
    });
    return state;
}

/// A list may name a block that has been freed since, which the driver then refuses, and nothing needs.
void repeatGrants(const host::SharedMemoryGrants& grants, cl_kernel kernel) {
    for (const auto& [setting, bytes] : grants) {
        clSetKernelExecInfo(kernel, setting, bytes.size(), bytes.data());
    }
}

/// One that fails stays unset, so that the launch fails as the program's own would.
void repeatArguments(const Launch& launch, cl_kernel kernel) {
    for (cl_uint index = 0; index < launch.arguments().size(); ++index) {
        const auto& value = launch.arguments()[index].value;
        if (value && value->setPointer != nullptr) {
            value->setPointer(kernel, index, value->handle());
        } else if (value) {
            clSetKernelArg(kernel, index, value->size, value->bytes.empty() ? nullptr : value->bytes.data());
        }
    }
    repeatGrants(launch.grants, kernel);
}

std::optional<Span> extentAround(const void* pointer, bool followsStoredAddresses) {
    if (const auto allocation = allocations().find(pointer)) {
        return Span{allocation->block.address, allocation->block.address + allocation->block.size};
    }
    const std::size_t address = host::addressOf(pointer);
    auto block = Model().blocks().blockAt(address);
    // A stored pointer to the next static array would look like one past the end of this one.
    if (block && block->origin != host::HostBlock::Origin::Heap && followsStoredAddresses) {
        return std::nullopt;
    }
    if (block && block->span.begin != address) {
        // Alignment is judged from the start of the block, and the program may have aligned the pointer itself.
        block->span.begin &= -std::min<std::size_t>(address & -address, 128);
    }
    return block ? std::optional(block->span) : std::nullopt;
}

std::optional<Allocation> allocationOf(const Argument& argument) {
    const AddressedMemory* memory = addressedIn(argument);
    return memory == nullptr ? std::nullopt : allocations().find(reinterpret_cast<const void*>(memory->address));
}

bool liesInHostMemory(const Argument& argument) {
    cl_mem memory = memoryOf(argument);
    return memory != nullptr && (cl::Memory(rootOf(memory), true).getInfo<CL_MEM_FLAGS>() & CL_MEM_USE_HOST_PTR) != 0;
}

}  // namespace

void attachProgramState(Launch& launch) {
    launch.state = launch.kernel.program->stateOn(launch.device, [&] { return createState(launch); });
    launch.homeKernel = launch.state->plainKernel(launch.watched->name());
    if (launch.homeKernel() != nullptr) {
        repeatArguments(launch, launch.homeKernel());
        launch.handle = launch.homeKernel();
    }
}

void leaveVariablesWhereTheyAre() {
    areVariablesReachedUnseen = true;
}

bool hasUnseenVariables(const Launch& launch) {
    return areVariablesReachedUnseen && launch.state->variables().userNamed(launch.watched->name()) != nullptr;
}

std::optional<BufferArgument> bindSharedPointer(const void* pointer, host::PointerSetter setter,
                                                const KernelSignature& kernel) {
    if (pointer == nullptr) {
        return BufferArgument{};
    }
    const auto extent = extentAround(pointer, kernel.effects.followsStoredAddresses);
    if (!extent) {
        return std::nullopt;
    }
    const std::size_t start = host::addressOf(pointer) - extent->begin;
    const auto bind = [setter, pointer](cl_kernel taker, cl_uint index) { return setter(taker, index, pointer); };
    return BufferArgument{.addressed = AddressedMemory{start == 0 ? Addressed::AtStart : Addressed::InsideBlock,
                                                       extent->begin, extent->size(), start, bind}};
}

std::vector<AddressedMemory> memoryReachedBy(const Launch& launch) {
    HostOffer offer{.blocks = [&] { return allocations().blocksOf(launch.kernel.context); }};
    if (const auto& grants = launch.grants; !grants.empty()) {
        offer.grant = [grants](cl_kernel checked) { repeatGrants(grants, checked); };
    }
    return launch.state->memoryReachedBy(launch.watched->signature(), launch.queue, offer);
}

BufferViews viewAsBuffers(const Launch& launch, const std::vector<Argument>& arguments) {
    const KernelSignature& kernel = launch.watched->signature();
    if (launch.homeKernel() != nullptr) {
        return {.obstacle = "it uses variables that the program's launches change"};
    }
    if (std::ranges::none_of(arguments, addressedIn)) {
        return {arguments};
    }
    if (kernel.effects.followsStoredAddresses || std::ranges::any_of(arguments, liesInHostMemory)) {
        return {.obstacle = "it may reach shared virtual memory in more than one way"};
    }
    BufferViews views{arguments};
    std::map<std::size_t, cl::Buffer> buffers;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const AddressedMemory* memory = addressedIn(arguments[index]);
        if (memory == nullptr) {
            continue;
        }
        const auto allocation = allocationOf(arguments[index]);
        if (!allocation || allocation->isUnified || memory->start != 0) {
            return {.obstacle = "`" + kernel.parameters[index].name + "` is not the start of a block from clSVMAlloc"};
        }
        const auto entry =
            buffers.try_emplace(memory->address, cl::Context(launch.kernel.context, true), CL_MEM_USE_HOST_PTR,
                                memory->size, reinterpret_cast<void*>(memory->address));
        views.arguments[index] = BufferArgument{.buffer = entry.first->second};
    }
    return views;
}

}  // namespace clcheck::layer
