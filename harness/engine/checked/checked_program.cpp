#include "engine/checked/checked_program.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "driver/builds/background_build.hpp"
#include "driver/probes/instrumenter.hpp"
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
    : source_(askInstrumenter(request).checked),
      isScreen_(request.specialization.isScreen()),
      compilesAtLaunch_(request.device.quirks.has(Quirk::CompilesAtLaunch)) {
    // When every work-item faults, they must not all count in one word.
    const std::size_t forThreads = 2 * device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() + 2;
    const std::size_t forGroups = request.specialization.form == Form::Counting ? 1024 : 128;
    const std::size_t wanted =
        request.device.quirks.has(Quirk::SerialGroups) ? std::min<std::size_t>(forThreads, CLC_MAX_OWNERS) : forGroups;
    const std::size_t stripeBytes = slotCount(source_) * CLC_SLOT_WORDS * sizeof(cl_ulong);
    while (stripes_ < wanted && 2 * stripes_ * stripeBytes <= preferredLogBytes) {
        stripes_ *= 2;
    }
}

void CheckedProgram::build(const cl::Context& context, const cl::Device& device) {
    if (kernel() != nullptr || !isUsable()) {
        return;
    }
    const DriverBuild wanted{device, source_.text, source_.options};
    std::optional<std::string> log =
        source_.mayNotBuild && !wanted.hasBinary() ? logOfFailingBuild(wanted) : std::nullopt;
    try {
        if (!log) {
            built_ = wanted.load(context);
            renewKernel();
        }
    } catch (const cl::BuildError& failure) {
        const auto logs = failure.getBuildLog();
        log = logs.empty() ? "" : logs.front().second;
    }
    if (log) {
        source_.failure = "the driver does not build its checked form: " + firstError(*log);
    }
}

void CheckedProgram::renewKernel() {
    kernel = cl::Kernel(built_, "clc_kernel");
}

bool CheckedProgram::prepareInBackground(const cl::Device& device, const Range& range) {
    const auto now = std::chrono::steady_clock::now();
    if (kernel() != nullptr || !isUsable() || now < nextLook_) {
        return kernel() != nullptr;
    }
    const DriverBuild wanted{device, source_.text, source_.options};
    if (wanted.hasBinary()) {
        return true;
    }
    if (range.local && !std::exchange(isInBackground_, true)) {
        startBackgroundBuild(wanted, range);
    }
    nextLook_ = now + std::chrono::milliseconds(isInBackground_ ? 50 : 0);
    return false;
}

bool CheckedProgram::compilesAtLaunch(const Range& range) {
    constexpr std::size_t mostSizes = 64;
    return compilesAtLaunch_ && launchedSizes_.size() < mostSizes &&
           launchedSizes_.insert(range.local.value_or(range.global)).second;
}

std::size_t CheckedProgram::logWords() const {
    const std::size_t rowWords =
        divideUp(std::size_t{CLC_ROW_COPIES} * source_.flagRows.count * source_.flagRows.length, 2);
    return isScreen_ ? CLC_LOG_ROWS + rowWords : CLC_LOG_SLOTS + stripes_ * slotCount(source_) * CLC_SLOT_WORDS;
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
    for (const auto& [role, argument] : source_.hiddenParameters) {
        if (role == HiddenParameter::Role::Board) {
            bytes[boardStorage] = CLC_BOARD_WORDS * sizeof(cl_uint);
        } else if (role == HiddenParameter::Role::ImageCells) {
            bytes[argument] = std::get<ImageArgument>(shape.arguments[argument]).pixels() *
                              source_.images[argument].cellWords * sizeof(cl_ulong);
        }
    }
    return bytes;
}

}  // namespace clcheck
