#include <xxhash.h>

#include <atomic>

#include "intercept/capture/capture_snapshot.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/lineage/launch_lineage.hpp"
#include "intercept/non_finite/derivations.hpp"
#include "intercept/non_finite/storage_changes.hpp"
#include "intercept/non_finite/version_copies.hpp"
#include "intercept/objects/image_pixels.hpp"
#include "intercept/shared/addressed_launch.hpp"

namespace clcheck::layer {
namespace {

/// Needs the model's lock.
FloatKernel& floatKernelOf(const WatchedKernel& watched) {
    struct Known : std::map<const KernelResults*, FloatKernel> {};
    auto& known = processWide<Known>();
    FloatKernel& kernel = known[&watched.results()];
    if (!kernel.launched) {
        kernel.launched = launchedKernelOf(watched);
        kernel.bit = std::uint64_t{1} << known.size() % 64;
        std::ranges::transform(
            watched.signature().parameters, std::back_inserter(kernel.slots),
            [](const Parameter& parameter) { return FloatSlots(ElementLayout::of(withStoredType(parameter).type)); });
    }
    return kernel;
}

/// Whether a launch most likely stores to all that an earlier one of its kernel has stored to.
bool overwritesAllOf(const Derivation& launch, std::size_t argument, const Derivation& earlier) {
    if (earlier.kernel != launch.kernel || earlier.inputs[argument].span != launch.inputs[argument].span ||
        earlier.range.global != launch.range.global || earlier.range.offset != launch.range.offset) {
        return false;
    }
    const std::size_t elementSize = launch.kernel->slots[argument].elementSize();
    const auto isAlike = [](const DerivationInput& one, const DerivationInput& other) {
        return one.value && other.value ? one.value->bytes == other.value->bytes : one.value == other.value;
    };
    return launch.range.workItems() * elementSize >= launch.inputs[argument].span.size() ||
           std::ranges::equal(launch.inputs, earlier.inputs, isAlike);
}

FloatOutput outputOf(const FloatKernel& kernel, std::size_t parameter, const host::Memory& memory) {
    const std::optional<ElementType> pixel = memory.image ? pixelOf(*memory.image) : std::nullopt;
    const bool hasFloats = pixel ? isFloating(pixel->scalar) : !kernel.slots[parameter].empty();
    return hasFloats ? FloatOutput{&kernel, parameter, memory.span, pixel} : FloatOutput{};
}

bool canBeReplayed(const Launch& launch) {
    const auto isPlain = [](const host::LaunchArgument& argument) {
        const auto& memory = argument.memory;
        return argument.value && !argument.isAddressed() &&
               (!memory ||
                (memory->image ? memory->storage->image && pixelOf(*memory->image) : !memory->storage->image));
    };
    return std::ranges::all_of(launch.arguments(), isPlain) && !launch.watched->signature().effects.pollsMemory &&
           memoryReachedBy(launch).empty();
}

/// 0 where an equal launch may give another result.
std::uint64_t recipeOf(const Launch& launch, const FloatKernel& kernel) {
    const Model model;
    const KernelSignature& signature = launch.watched->signature();
    std::uint64_t hash = host::addressOf(&kernel);
    const auto add = [&](const auto& numbers) {
        hash = XXH3_64bits_withSeed(numbers.data(), std::span(numbers).size_bytes(), hash);
    };
    add(std::array{launch.range.global, launch.range.offset, launch.range.local.value_or(Triple{})});
    for (std::size_t index = 0; const host::LaunchArgument& argument : launch.arguments()) {
        const Parameter& parameter = signature.parameters[index++];
        if (!argument.memory) {
            add(argument.value->bytes);
            continue;
        }
        if ((parameter.isRead && !argument.isVersioned) || signature.effects.dependsOnAtomicOrder) {
            return 0;
        }
        const host::Memory& memory = *argument.memory;
        const std::uint64_t contents = parameter.isRead ? versionOf(*memory.storage)->order : 0;
        add(std::array<std::uint64_t, 4>{memory.storage->number, contents, memory.span.begin, memory.span.end});
    }
    return hash;
}

std::shared_ptr<Derivation> derivationOf(const Launch& launch, FloatKernel& kernel) {
    const std::vector<Parameter>& parameters = launch.watched->signature().parameters;
    auto derivation = std::make_shared<Derivation>();
    derivation->kernel = &kernel;
    derivation->range = launch.range;
    std::vector<DerivationInput>& inputs = derivation->inputs;
    inputs.resize(parameters.size());
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (parameters[index].kind == ParameterKind::Sampler) {
            inputs[index].sampler = specOf(cl::Sampler(launch.arguments()[index].value->handle<cl_sampler>(), true));
        }
    }
    const Model model;
    const bool isClose = isWatchedClosely(kernel);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const host::LaunchArgument& argument = launch.arguments()[index];
        if (argument.memory) {
            const bool isRead = parameters[index].isRead || !parameters[index].isWritten;
            inputs[index] = inputOf(model, *argument.memory, argument.value->handle(), isRead);
            inputs[index].version->isWorthAnyCopy |= isClose && isRead;
        } else {
            inputs[index].value = argument.value;
        }
    }
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        // A buffer that only takes the next result should not bring all earlier ones with it.
        const Version* earlier = inputs[index].isRead ? nullptr : inputs[index].version.get();
        if (earlier != nullptr && earlier->derivation &&
            (earlier->isKnownFinite || overwritesAllOf(*derivation, index, *earlier->derivation))) {
            inputs[index].version.reset();
        }
    }
    derivation->sumUpInputs();
    return derivation;
}

}  // namespace

void deriveByLaunch(Call& call, const Launch& launch, bool isUsable) {
    static std::atomic<std::uint64_t> launches = 0;
    if (!followsVersions()) {
        return;
    }
    const KernelSignature& signature = launch.watched->signature();
    const std::uint64_t number = ++launches;
    isUsable = isUsable && signature.parameters.size() == launch.arguments().size();
    FloatKernel* kernel = nullptr;
    if (isUsable && signature.effects.usesFloats) {
        const Model model;
        kernel = &floatKernelOf(*launch.watched);
    }
    std::vector<StorageChange> changes;
    bool writesFloats = false;
    for (std::size_t index = 0; index < launch.arguments().size(); ++index) {
        const auto& memory = launch.arguments()[index].memory;
        if (memory && (index >= signature.parameters.size() || signature.parameters[index].isWritten)) {
            changes.push_back(
                {memory->storage, index, kernel != nullptr ? outputOf(*kernel, index, *memory) : FloatOutput{}});
            writesFloats = writesFloats || changes.back().output.kernel != nullptr;
        }
    }
    const bool isReplayed = writesFloats && canBeReplayed(launch);
    if (writesFloats && !isReplayed) {
        launch.watched->results().log.noteAssumption(Assumption::Finite);
    }
    const std::uint64_t recipe = isReplayed ? recipeOf(launch, *kernel) : 0;
    // A repeated launch leaves its outputs as they are, so they need no second look.
    const auto isUnchanged = [&](const StorageChange& change) { return versionOf(*change.storage)->recipe == recipe; };
    if (const Model model; recipe != 0 && std::ranges::all_of(changes, isUnchanged)) {
        return;
    }
    auto derivation = isReplayed ? derivationOf(launch, *kernel) : nullptr;
    if (derivation) {
        derivation->number = number;
        derivation->recipe = recipe;
    }
    followChanges(call, std::move(changes), std::move(derivation));
}

}  // namespace clcheck::layer
