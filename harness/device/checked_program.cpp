#include "device/checked_program.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "device/instrumenter.hpp"
#include "runtime/layout.h"

namespace clcheck {
namespace {

constexpr std::size_t preferredLogBytes = 1 << 20;

std::size_t objectSize(const MemoryObject& object, const LaunchShape& shape) {
    return object.parameter < 0 ? object.size : shape.placements[static_cast<std::size_t>(object.parameter)].size;
}

std::size_t divideUp(std::size_t value, std::size_t divisor) {
    return (value + divisor - 1) / divisor;
}

std::string firstError(const std::string& log) {
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (line.find("rror") != std::string::npos) {
            return line;
        }
    }
    return log;
}

}  // namespace

CheckedProgram::CheckedProgram(const InstrumentRequest& request, const cl::Device& device)
    : source_(askInstrumenter(request).checked), isScreen_(request.specialization.pass == Pass::Screen) {
    // When every work-item faults, they must not all count in one word.
    const std::size_t forThreads = 2 * device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() + 2;
    const std::size_t forGroups = request.specialization.isKnownToFault ? 1024 : 128;
    const std::size_t wanted =
        request.device.runsGroupsSerially ? std::min<std::size_t>(forThreads, CLC_MAX_OWNERS) : forGroups;
    const std::size_t stripeBytes = slotCount(source_) * CLC_SLOT_WORDS * sizeof(cl_ulong);
    while (stripes_ < wanted && 2 * stripes_ * stripeBytes <= preferredLogBytes) {
        stripes_ *= 2;
    }
}

void CheckedProgram::build(const cl::Context& context, const cl::Device& device) {
    if (kernel() != nullptr || !isUsable()) {
        return;
    }
    const cl::Program program(context, source_.text);
    try {
        program.build(device, source_.options.c_str());
        kernel = cl::Kernel(program, "clc_kernel");
    } catch (const cl::Error&) {
        source_.failure = "the driver does not build its checked form: " +
                          firstError(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
    }
}

std::size_t CheckedProgram::logWords() const {
    return isScreen_ ? CLC_LOG_OWNERS : CLC_LOG_SLOTS + stripes_ * slotCount(source_) * CLC_SLOT_WORDS;
}

std::size_t CheckedProgram::localCellWords(const LaunchShape& shape) const {
    std::size_t words = 0;
    for (const MemoryObject& object : source_.objects) {
        words += object.space == AddressSpace::Local
                     ? object.cellWords * divideUp(objectSize(object, shape), object.granule)
                     : 0;
    }
    return words;
}

std::size_t CheckedProgram::localShadowBytes(const LaunchShape& shape) const {
    std::size_t words = source_.ballotWords + (source_.spillsLocalCells ? 0 : localCellWords(shape));
    for (const MemoryObject& object : source_.objects) {
        if (object.space == AddressSpace::Local) {
            const std::size_t size = objectSize(object, shape);
            words += object.hasWrittenMap ? divideUp(divideUp(size, object.mapGranule), 8) : 0;
        }
    }
    return words * sizeof(cl_ulong);
}

std::size_t CheckedProgram::localBytes(const LaunchShape& shape, std::size_t padding) const {
    std::size_t bytes = localShadowBytes(shape) + padding;
    for (const MemoryObject& object : source_.objects) {
        bytes += object.space == AddressSpace::Local ? objectSize(object, shape) + padding : 0;
    }
    return bytes;
}

std::map<unsigned, std::size_t> CheckedProgram::cellBytes(const LaunchShape& shape) const {
    std::map<unsigned, std::size_t> bytes;
    if (source_.spillsLocalCells) {
        bytes[spilledStorage] = std::max<std::size_t>(localCellWords(shape), 1) * shape.mostGroups() * sizeof(cl_ulong);
    }
    for (const MemoryObject& object : source_.objects) {
        if (object.space != AddressSpace::Local && object.cellWords != 0) {
            const Placement& placement = shape.placements[static_cast<std::size_t>(object.parameter)];
            bytes[placement.storage] = std::max<std::size_t>(divideUp(placement.storageSize, object.granule), 1) *
                                       object.cellWords * sizeof(cl_ulong);
        }
    }
    return bytes;
}

}  // namespace clcheck
