#include "engine/checked/program_state.hpp"

#include <atomic>

#include "driver/builds/driver_build.hpp"
#include "driver/commands/own_wait.hpp"
#include "driver/devices/drivers.hpp"
#include "driver/probes/device_traits.hpp"

namespace clcheck {
namespace {

/// A GPU need not keep one program's variables in reach of another's kernels.
bool canShareVariables(const cl::Device& device) {
    return offersProgramVariables(device) && isCpu(device);
}

std::vector<cl_ulong> listAddresses(const cl::Program& home, const cl::Device& device, std::size_t count) {
    const cl::Context context = home.getInfo<CL_PROGRAM_CONTEXT>();
    const cl::Buffer list(context, CL_MEM_WRITE_ONLY, count * sizeof(cl_ulong));
    cl::Kernel kernel(home, addressKernel);
    kernel.setArg(0, list);
    const cl::CommandQueue queue(context, device);
    cl::Event listed;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1, nullptr, &listed);
    queue.flush();
    if (!waitUnlessStalled(listed, std::chrono::seconds(5))) {
        return {};
    }
    std::vector<cl_ulong> addresses(count);
    queue.enqueueReadBuffer(list, CL_TRUE, 0, count * sizeof(cl_ulong), addresses.data());
    return addresses;
}

}  // namespace

VariableHome describeVariables(const ProgramSource& source, const cl::Device& device) {
    return settleMacros(device, source).description.home;
}

void ProgramState::buildHome(const cl::Context& context, const cl::Device& device) {
    if (home_.text.empty() || !canShareVariables(device)) {
        return;
    }
    program_ = cl::Program(context, home_.text);
    // See Quirk::ForgetsInitialValues.
    static std::atomic<unsigned> homes = 0;
    const std::string options = home_.options + " -DCLC_HOME=" + std::to_string(++homes);
    const auto turn = awaitTurnToBuild(device, home_.text);
    // It fails for a `static` variable whose type only its function knows.
    if (clBuildProgram(program_(), 1, &device(), options.c_str(), nullptr, nullptr) == CL_SUCCESS) {
        addresses_ = listAddresses(program_, device, home_.variables.size());
    }
}

const VariableUser* ProgramState::residentNamed(const std::string& kernel) const {
    return addresses_.empty() ? nullptr : home_.userNamed(kernel);
}

cl::Kernel ProgramState::plainKernel(const std::string& kernel) const {
    return residentNamed(kernel) == nullptr ? cl::Kernel() : cl::Kernel(program_, kernel.c_str());
}

std::vector<AddressedMemory> ProgramState::memoryReachedBy(const KernelSignature& kernel, const cl::CommandQueue& queue,
                                                           const HostOffer& host) const {
    const VariableUser* resident = residentNamed(kernel.name);
    const VariableUser user = resident == nullptr ? VariableUser{} : *resident;
    std::vector<AddressedMemory> reached;
    for (const unsigned number : user.variables) {
        const auto bind = [address = addresses_[number]](cl_kernel taker, cl_uint index) {
            return clSetKernelArg(taker, index, sizeof address, &address);
        };
        reached.push_back({.kind = Addressed::Variable,
                           .address = addresses_[number],
                           .size = home_.variables[number].size,
                           .bind = bind,
                           .mayChange = user.mayChange});
    }
    if (!kernel.effects.followsStoredAddresses && !user.holdsPointers) {
        return reached;
    }
    std::vector<SharedBlock> blocks = host.blocks ? host.blocks() : std::vector<SharedBlock>();
    for (std::size_t number = 0; number < addresses_.size(); ++number) {
        blocks.push_back({addresses_[number], home_.variables[number].size, home_.variables[number].name});
    }
    // A block's tag needs the upper half of an offset.
    if (queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_ADDRESS_BITS>() != 64) {
        blocks.clear();
    }
    if (!blocks.empty() || host.grant) {
        reached.push_back(tableOfBlocks(queue.getInfo<CL_QUEUE_CONTEXT>(), std::move(blocks), host.grant));
    }
    return reached;
}

}  // namespace clcheck
