#include "engine/checked/program_cache.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/protocol/encoding.hpp"
#include "core/support/cache.hpp"
#include "core/support/text.hpp"
#include "driver/builds/build_timer.hpp"
#include "driver/builds/driver_build.hpp"
#include "driver/probes/device_traits.hpp"
#include "driver/probes/instrumenter.hpp"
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

Range ProgramCache::withSteadyGroups(Range range, const KernelSignature& signature) const {
    if (range.local || signature.effects.dependsOnGroupSize || !request_.device.quirks.has(Quirk::CompilesAtLaunch)) {
        return range;
    }
    for (const std::size_t width : {1024, 64, 8, 2, 1}) {
        if (!range.local && range.global[0] % width == 0 && width <= request_.device.largestGroup) {
            range.local = {width, 1, 1};
        }
    }
    return range;
}

std::shared_ptr<proof::Prover> ProgramCache::proverFor(const LaunchShape& shape) {
    const std::lock_guard lock(mutex_);
    for (const auto& [known, prover] : provers_) {
        if (known == shape.general) {
            return prover;
        }
    }
    InstrumentRequest request = request_;
    request.specialization = shape.general;
    request.specialization.form = Form::TunedScreenWithCells;
    request.wantsSlice = true;
    const BuildTimer timer(instrumentSeconds);
    auto slice = askInstrumenter(request).slice;
    return provers_.emplace_back(shape.general, slice ? std::make_shared<proof::Prover>(std::move(*slice)) : nullptr)
        .second;
}

FittedProgram ProgramCache::inForm(Form form, const LaunchShape& shape) {
    const std::lock_guard lock(mutex_);
    FittedProgram result = fitted(specializationOf(form, shape), shape);
    CheckedProgram& program = *result.program;
    if (traitsOf(form).isScreen && !program.source().canRunTwice) {
        return {};
    }
    if (program.isUsable() && program.kernel() == nullptr) {
        const BuildTimer timer(buildSeconds);
        program.build(context_, device_);
    }
    return traitsOf(form).isScreen && !program.isUsable() ? FittedProgram{} : result;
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
    const auto drop = [&](Concession concession, Kind kind, std::string_view what, const std::string& reason) {
        specialization.concessions.add(concession);
        Finding& gap = result.dropped.emplace_back(
            findingOf(Rule::UncheckedKind, kernelLocation_, fmt::format("{} are not checked: {}", what, reason)));
        gap.gapIn = kind;
        gap.parties = {std::string(what)};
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
            drop(Concession::NoGlobalCells, Kind::Race, "races in global memory", obstacle);
        }
    }
    if (hasCellsIn(result.program->source(), true) && !localObstacle().empty()) {
        const auto unspilled = specialization.concessions;
        specialization.concessions.add(Concession::SpilledLocalCells);
        result.program = instrumented(specialization);
        if (const std::string obstacle = globalRaceObstacle(*result.program, shape); !obstacle.empty()) {
            specialization.concessions = unspilled;
            drop(Concession::NoLocalCells, Kind::Race, "races in local memory", obstacle);
        }
    }
    if (hasLocalMaps(result.program->source()) && !localObstacle().empty()) {
        drop(Concession::NoLocalMaps, Kind::Uninitialized, "reads of uninitialised local memory", localObstacle());
    }
    if (result.program->source().ballotWords != 0 && result.program->localBytes(shape, 0) > localMemory_) {
        drop(Concession::NoBallots, Kind::BarrierDivergence, "divergent barriers", localObstacle());
    }
    return result;
}

bool ProgramCache::needsFixedGroup(const LaunchShape& shape) const {
    const auto& size = shape.narrow.groupSize;
    return !request_.device.quirks.has(Quirk::SerialGroups) && size[0] * size[1] * size[2] > largestSafeGroup;
}

/// A build that expects a map also runs without one.
void ProgramCache::keepEarlierMaps(Specialization& specialization) {
    std::vector<bool>& had = hadWrittenMap_.at(specialization.residue.isEverything ? 0 : 1);
    had.resize(specialization.arguments.size());
    for (std::size_t index = 0; index < had.size(); ++index) {
        bool& hasMap = specialization.arguments[index].hasWrittenMap;
        had[index] = hasMap = hasMap || had[index];
    }
}

/// Limits only ever widen, so that a counter among the arguments does not cause build after build.
void ProgramCache::keepEarlierLimits(Specialization& specialization) {
    std::optional<Specialization>& widest = widest_.at(specialization.residue.isEverything ? 0 : 1);
    for (std::size_t axis = 0; widest && axis < 3; ++axis) {
        specialization.idLimit[axis] = std::max(specialization.idLimit[axis], widest->idLimit[axis]);
    }
    for (std::size_t index = 0; widest && index < specialization.arguments.size(); ++index) {
        std::uint64_t& limit = specialization.arguments[index].valueLimit;
        limit = std::max(limit, widest->arguments[index].valueLimit);
    }
    widest = specialization;
}

Specialization ProgramCache::specializationOf(Form form, const LaunchShape& shape) {
    Specialization specialization = traitsOf(form).isScreen ? shape.narrow : shape.general;
    specialization.form = form;
    keepEarlierMaps(specialization);
    if (specialization.isScreen()) {
        keepEarlierLimits(specialization);
    }
    const bool isKnown =
        std::ranges::any_of(programs_, [&](const auto& entry) { return entry.first == specialization; });
    const bool groupSizePays = specialization.isScreen() && !specialization.isOutlined() &&
                               (isKnown || programs_.size() < mostSpecializations);
    specialization.groupSize =
        groupSizePays || needsFixedGroup(shape) ? shape.narrow.groupSize : std::array<std::uint64_t, 3>{};
    return specialization;
}

bool ProgramCache::prepareTuned(Form form, const LaunchShape& shape, const Range& range) {
    const std::lock_guard lock(mutex_);
    if (!wasTuned_.exchange(true)) {
        writeCached(CacheTopic::Binaries, tuningKey_, "");
    }
    return fitted(specializationOf(form, shape), shape).program->prepareInBackground(device_, range);
}

}  // namespace clcheck
