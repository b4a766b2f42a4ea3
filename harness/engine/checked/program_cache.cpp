#include "engine/checked/program_cache.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/protocol/encoding.hpp"
#include "core/support/cache.hpp"
#include "core/support/text.hpp"
#include "driver/builds/build_timer.hpp"
#include "driver/builds/driver_build.hpp"
#include "driver/probes/device_traits.hpp"
#include "runtime/layout.h"

namespace clcheck {
namespace {

// Past this many builds, a kernel is no longer specialised for its group size.
constexpr std::size_t mostSpecializations = 4;

bool hasCellsIn(const CheckedSource& source, bool local) {
    const auto matches = [&](const MemoryObject& object) {
        return object.cellWords != 0 && (object.space == AddressSpace::Local) == local;
    };
    return std::ranges::any_of(source.objects, matches) || std::ranges::any_of(source.images, matches);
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
    SettledProgram settled = settleMacros(device_, request_.source);
    request_.device = std::move(settled.traits);
    const auto& kernels = settled.description.description.kernels;
    if (const auto own = std::ranges::find(kernels, signature.name, &KernelSignature::name); own != kernels.end()) {
        weight_ = settled.description.weights.at(static_cast<std::size_t>(own - kernels.begin()));
    }
    tuningKey_ = "tuned\n" + driverIdentity(device_) + contentHash(encode(request_));
    wasTuned_ = readCached(CacheTopic::Binaries, tuningKey_).has_value();
}

std::shared_ptr<CheckedProgram> ProgramCache::instrumented(const Specialization& specialization) {
    for (const auto& [known, program] : programs_) {
        if (known == specialization) {
            return program;
        }
    }
    request_.specialization = specialization;
    const BuildTimer timer(instrumentSeconds);
    return programs_.emplace_back(specialization, std::make_shared<CheckedProgram>(request_, device_)).second;
}

FittedProgram ProgramCache::built(const Specialization& specialization, const LaunchShape& shape) {
    FittedProgram result = fitted(specialization, shape);
    // Screening is of no use for a kernel that cannot run again.
    const bool isUseless = specialization.pass == Pass::Screen && !result.program->source().canRunTwice;
    if (!isUseless && result.program->isUsable() && result.program->kernel() == nullptr) {
        const BuildTimer timer(buildSeconds);
        result.program->build(context_, device_);
    }
    return result;
}

std::string ProgramCache::globalRaceObstacle(const CheckedProgram& program, const LaunchShape& shape) const {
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
    if (hasCellsIn(result.program->source(), true) && !localObstacle().empty()) {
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

/// A build that expects a map also runs without one.
void ProgramCache::keepEarlierMaps(Specialization& specialization) {
    hadWrittenMap_.resize(specialization.arguments.size());
    for (std::size_t index = 0; index < hadWrittenMap_.size(); ++index) {
        bool& hasMap = specialization.arguments[index].hasWrittenMap;
        hadWrittenMap_[index] = hasMap = hasMap || hadWrittenMap_[index];
    }
}

Specialization ProgramCache::detailOf(const LaunchShape& shape) {
    Specialization specialization = shape.general;
    keepEarlierMaps(specialization);
    if (needsFixedGroup(shape)) {
        specialization.groupSize = shape.narrow.groupSize;
    }
    return specialization;
}

Specialization ProgramCache::screenOf(const LaunchShape& shape, bool guessesOwnership) {
    // Limits only ever widen, so that a counter among the arguments does not cause build after build.
    Specialization specialization = shape.narrow;
    keepEarlierMaps(specialization);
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
    return specialization;
}

FittedProgram ProgramCache::detailed(const LaunchShape& shape, Tier tier) {
    const std::lock_guard lock(mutex_);
    Specialization specialization = detailOf(shape);
    specialization.isOutlined = tier == Tier::Quick;
    return built(specialization, shape);
}

FittedProgram ProgramCache::counting(const LaunchShape& shape, bool guessesOwnership) {
    const std::lock_guard lock(mutex_);
    Specialization specialization = detailOf(shape);
    specialization.isKnownToFault = true;
    specialization.guessesOwnership = guessesOwnership;
    return built(specialization, shape);
}

FittedProgram ProgramCache::screening(const LaunchShape& shape, bool guessesOwnership, Tier tier) {
    const std::lock_guard lock(mutex_);
    Specialization specialization = screenOf(shape, guessesOwnership);
    if (tier == Tier::Quick) {
        specialization.isOutlined = true;
        specialization.groupSize = detailOf(shape).groupSize;
    }
    const FittedProgram result = built(specialization, shape);
    return result.program->isUsable() && result.program->source().canRunTwice ? result : FittedProgram{};
}

bool ProgramCache::prepareTuned(Pass pass, const LaunchShape& shape, bool guessesOwnership, const Range& range) {
    const std::lock_guard lock(mutex_);
    if (!wasTuned_.exchange(true)) {
        writeCached(CacheTopic::Binaries, tuningKey_, "");
    }
    const Specialization specialization = pass == Pass::Screen ? screenOf(shape, guessesOwnership) : detailOf(shape);
    return fitted(specialization, shape).program->prepareInBackground(device_, range);
}

}  // namespace clcheck
