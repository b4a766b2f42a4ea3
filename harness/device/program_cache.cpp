#include "device/program_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "device/device_traits.hpp"
#include "runtime/layout.h"
#include "support/text.hpp"

namespace clcheck {
namespace {

// Past this many builds, a kernel is no longer specialised for its group size.
constexpr std::size_t mostSpecializations = 4;

double secondsOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

bool hasCellsIn(const CheckedSource& source, bool local) {
    return std::ranges::any_of(source.objects, [&](const MemoryObject& object) {
        return object.cellWords != 0 && (object.space == AddressSpace::Local) == local;
    });
}

bool hasLocalMaps(const CheckedSource& source) {
    return std::ranges::any_of(source.objects, [](const MemoryObject& object) {
        return object.hasWrittenMap && object.space == AddressSpace::Local;
    });
}

}  // namespace

ProgramCache::ProgramCache(cl::Context context, cl::Device device, ProgramSource source,
                           const KernelSignature& signature, CheckSet checks)
    : context_(std::move(context)),
      device_(std::move(device)),
      request_{.source = std::move(source), .kernel = signature.name, .checks = checks},
      kernelLocation_(signature.location),
      localMemory_(device_.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
      globalMemory_(device_.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
      largestBuffer_(device_.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()) {
    request_.device = settleMacros(device_, request_.source).traits;
}

std::shared_ptr<CheckedProgram> ProgramCache::instrumented(const Specialization& specialization) {
    for (const auto& [known, program] : programs_) {
        if (known == specialization) {
            return program;
        }
    }
    request_.specialization = specialization;
    instrumentSeconds +=
        secondsOf([&] { programs_.emplace_back(specialization, std::make_shared<CheckedProgram>(request_, device_)); });
    return programs_.back().second;
}

void ProgramCache::build(CheckedProgram& program) {
    buildSeconds += secondsOf([&] { program.build(context_, device_); });
}

std::string ProgramCache::globalRaceObstacle(const CheckedProgram& program, const LaunchShape& shape) const {
    if (!request_.device.hasLongAtomics) {
        return "the device has no 64-bit atomics";
    }
    if (shape.workItemBits() > std::min(32U, 63U - CLC_ITEM_SHIFT)) {
        return "the launch has too many work-items";
    }
    std::size_t total = 0;
    for (const Placement& placement : shape.placements) {
        // The buffer, its map of written bytes and a snapshot.
        total += 3 * placement.size;
    }
    for (const auto& [storage, bytes] : program.cellBytes(shape)) {
        total += bytes;
        if (bytes > largestBuffer_ || total > globalMemory_) {
            return fmt::format("a shadow of {} bytes does not fit the device", grouped(bytes));
        }
    }
    return {};
}

FittedProgram ProgramCache::fitted(Specialization specialization, const LaunchShape& shape) {
    FittedProgram result;
    const auto drop = [&](bool& tracks, std::string_view what, const std::string& reason) {
        tracks = false;
        result.dropped.push_back(
            findingOf(Rule::UncheckedKind, kernelLocation_, fmt::format("{} are not checked: {}", what, reason)));
        result.program = instrumented(specialization);
    };
    const auto localObstacle = [&]() -> std::string {
        const std::size_t bytes = result.program->localBytes(shape);
        return bytes <= localMemory_
                   ? ""
                   : fmt::format("with its shadow the kernel needs {} bytes of local memory, and the device has {}",
                                 grouped(bytes), grouped(localMemory_));
    };
    result.program = instrumented(specialization);
    if (hasCellsIn(result.program->source(), false)) {
        if (const std::string obstacle = globalRaceObstacle(*result.program, shape); !obstacle.empty()) {
            drop(specialization.tracksGlobalRaces, "races in global memory", obstacle);
        }
    }
    if (hasCellsIn(result.program->source(), true) && (!request_.device.hasLongAtomics || !localObstacle().empty())) {
        specialization.spillsLocalCells = true;
        result.program = instrumented(specialization);
        if (const std::string obstacle = globalRaceObstacle(*result.program, shape); !obstacle.empty()) {
            specialization.spillsLocalCells = false;
            drop(specialization.tracksLocalRaces, "races in local memory", obstacle);
        }
    }
    if (hasLocalMaps(result.program->source()) && !localObstacle().empty()) {
        drop(specialization.tracksLocalWrites, "reads of uninitialised local memory", localObstacle());
    }
    if (result.program->source().ballotWords != 0 && result.program->localBytes(shape, 0) > localMemory_) {
        drop(specialization.tracksBarriers, "divergent barriers", localObstacle());
    }
    return result;
}

bool ProgramCache::needsFixedGroup(const LaunchShape& shape) const {
    const auto& size = shape.narrow.groupSize;
    return !request_.device.runsGroupsSerially && size[0] * size[1] * size[2] > largestSafeGroup;
}

FittedProgram ProgramCache::detailed(const LaunchShape& shape) {
    return detailed(shape.general, shape);
}

FittedProgram ProgramCache::counting(const LaunchShape& shape, bool guessesOwnership) {
    Specialization specialization = shape.general;
    specialization.isKnownToFault = true;
    specialization.guessesOwnership = guessesOwnership;
    return detailed(specialization, shape);
}

FittedProgram ProgramCache::detailed(Specialization specialization, const LaunchShape& shape) {
    const std::lock_guard lock(mutex_);
    if (needsFixedGroup(shape)) {
        specialization.groupSize = shape.narrow.groupSize;
    }
    FittedProgram result = fitted(specialization, shape);
    build(*result.program);
    return result;
}

FittedProgram ProgramCache::screening(const LaunchShape& shape, bool guessesOwnership) {
    const std::lock_guard lock(mutex_);
    // Limits only ever widen, so that a counter among the arguments does not cause build after build.
    Specialization specialization = shape.narrow;
    for (std::size_t axis = 0; widest_ && axis < 3; ++axis) {
        specialization.idLimit[axis] = std::max(specialization.idLimit[axis], widest_->idLimit[axis]);
    }
    for (std::size_t index = 0; widest_ && index < specialization.arguments.size(); ++index) {
        std::uint64_t& limit = specialization.arguments[index].valueLimit;
        limit = std::max(limit, widest_->arguments[index].valueLimit);
    }
    widest_ = specialization;
    specialization.guessesOwnership = guessesOwnership;
    const bool isKnown =
        std::ranges::any_of(programs_, [&](const auto& entry) { return entry.first == specialization; });
    if (!isKnown && programs_.size() >= mostSpecializations && !needsFixedGroup(shape)) {
        specialization.groupSize = {};
    }
    FittedProgram result = fitted(specialization, shape);
    if (!result.program->source().canRunTwice) {
        return {};
    }
    build(*result.program);
    return result.program->isUsable() ? result : FittedProgram{};
}

}  // namespace clcheck
