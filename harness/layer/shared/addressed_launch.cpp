#include "layer/shared/addressed_launch.hpp"

#include <algorithm>

#include "device/memory_views.hpp"
#include "layer/model/shared_model.hpp"
#include "layer/settings.hpp"
#include "layer/shared/allocations.hpp"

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
        if (launch.twin->source().empty()) {
            return;
        }
        const cl::Context context(launch.kernel->context, true);
        const cl::Device device(launch.device, true);
        state = ProgramState(describeVariables(launch.twin->source(), device));
        if (hasSelectedUser(state.variables()) && !areVariablesReachedUnseen && !mixesSubDevices(context)) {
            state.buildHome(context, device);
        }
    });
    return state;
}

/// A list may name a block that has been freed since, which the driver then refuses, and nothing needs.
void repeatGrants(const KernelRecord::Grants& grants, cl_kernel kernel) {
    for (const auto& [setting, bytes] : grants) {
        clSetKernelExecInfo(kernel, setting, bytes.size(), bytes.data());
    }
}

/// One that fails stays unset, so that the launch fails as the program's own would.
void repeatArguments(const KernelRecord& record, cl_kernel kernel) {
    for (cl_uint index = 0; index < record.arguments.size(); ++index) {
        const RawArgument& raw = record.arguments[index];
        if (raw.state == RawArgument::State::SharedVirtualMemory) {
            raw.setPointer(kernel, index, raw.handle<void*>());
        } else if (raw.state == RawArgument::State::Set) {
            clSetKernelArg(kernel, index, raw.size, raw.bytes.empty() ? nullptr : raw.bytes.data());
        }
    }
    repeatGrants(record.sharedMemoryGrants, kernel);
}

std::optional<host::Span> extentAround(const void* pointer, bool followsStoredAddresses) {
    if (const auto allocation = allocations().find(pointer)) {
        return host::Span{allocation->block.address, allocation->block.address + allocation->block.size};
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

/// Whether the host may use such memory while the kernel runs.
bool mayMeetHost(const std::vector<Argument>& arguments, const LaunchOptions& options) {
    const auto isFine = [](const Argument& argument) {
        const auto allocation = allocationOf(argument);
        return addressedIn(argument) != nullptr && !(allocation && allocation->isCoarse);
    };
    return std::ranges::any_of(arguments, isFine) ||
           std::ranges::count(options.reachedMemory, Addressed::Blocks, &AddressedMemory::kind) != 0;
}

bool liesInHostMemory(const Argument& argument) {
    cl_mem memory = memoryOf(argument);
    return memory != nullptr && (cl::Memory(rootOf(memory), true).getInfo<CL_MEM_FLAGS>() & CL_MEM_USE_HOST_PTR) != 0;
}

}  // namespace

void attachProgramState(Launch& launch) {
    launch.state = launch.kernel->program->stateOn(launch.device, [&] { return createState(launch); });
    launch.standIn = launch.state->plainKernel(launch.kernel->name);
    if (launch.standIn() != nullptr) {
        repeatArguments(*launch.kernel, launch.standIn());
        launch.handle = launch.standIn();
    }
}

void leaveVariablesWhereTheyAre() {
    areVariablesReachedUnseen = true;
}

bool hasUnseenVariables(const Launch& launch) {
    return areVariablesReachedUnseen && launch.state->variables().userNamed(launch.kernel->name) != nullptr;
}

std::optional<BufferArgument> bindSharedPointer(const RawArgument& raw, const KernelSignature& kernel) {
    const void* pointer = raw.handle<void*>();
    if (pointer == nullptr) {
        return BufferArgument{};
    }
    const auto extent = extentAround(pointer, kernel.effects.followsStoredAddresses);
    if (!extent) {
        return std::nullopt;
    }
    const std::size_t start = host::addressOf(pointer) - extent->begin;
    const auto bind = [set = raw.setPointer, pointer](cl_kernel taker, cl_uint index) {
        return set(taker, index, pointer);
    };
    return BufferArgument{.addressed = AddressedMemory{start == 0 ? Addressed::AtStart : Addressed::InsideBlock,
                                                       extent->begin, extent->size(), start, bind}};
}

void offerAddressedMemory(const Launch& launch, const std::vector<Argument>& arguments, LaunchOptions& options) {
    const KernelSignature& kernel = launch.twin->signature();
    HostOffer offer{.blocks = [&] { return allocations().blocksOf(launch.kernel->context); }};
    if (const auto& grants = launch.kernel->sharedMemoryGrants; !grants.empty()) {
        offer.grant = [grants](cl_kernel checked) { repeatGrants(grants, checked); };
    }
    options.reachedMemory = launch.state->memoryReachedBy(kernel, launch.queue, offer);
    if ((kernel.usesAtomics || kernel.effects.pollsMemory) && mayMeetHost(arguments, options)) {
        // It may wait for the host, which acts only when this call has returned.
        options.mayBlock = false;
    }
    // Atomics can order what no queue orders.
    std::erase_if(options.footprintArguments, [&](std::size_t index) {
        const auto allocation = kernel.usesAtomics ? allocationOf(arguments[index]) : std::nullopt;
        return allocation && allocation->hasAtomics;
    });
}

BufferViews viewAsBuffers(const Launch& launch, const std::vector<Argument>& arguments, bool needsAll) {
    const KernelSignature& kernel = launch.twin->signature();
    if (launch.standIn() != nullptr && (needsAll || launch.state->variables().userNamed(kernel.name)->mayChange)) {
        return {.obstacle = "it uses variables that the program's launches change"};
    }
    if (std::ranges::none_of(arguments, addressedIn)) {
        return {arguments};
    }
    if (kernel.effects.followsStoredAddresses || std::ranges::any_of(arguments, liesInHostMemory)) {
        return {.obstacle = "it may reach shared virtual memory in more than one way"};
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        needsAll = needsAll || (addressedIn(arguments[index]) != nullptr && kernel.parameters[index].isWritten);
    }
    BufferViews views{arguments};
    std::map<std::size_t, cl::Buffer> buffers;
    for (std::size_t index = 0; needsAll && index < arguments.size(); ++index) {
        const AddressedMemory* memory = addressedIn(arguments[index]);
        if (memory == nullptr) {
            continue;
        }
        const auto allocation = allocationOf(arguments[index]);
        if (!allocation || allocation->isUnified || memory->start != 0) {
            return {.obstacle = "`" + kernel.parameters[index].name + "` is not the start of a block from clSVMAlloc"};
        }
        const auto entry =
            buffers.try_emplace(memory->address, cl::Context(launch.kernel->context, true), CL_MEM_USE_HOST_PTR,
                                memory->size, reinterpret_cast<void*>(memory->address));
        views.arguments[index] = BufferArgument{.buffer = entry.first->second};
    }
    return views;
}

}  // namespace clcheck::layer
