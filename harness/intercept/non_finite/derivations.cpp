#include "intercept/non_finite/derivations.hpp"

#include <xxhash.h>

#include <atomic>

#include "intercept/capture/capture_snapshot.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/lineage/launch_lineage.hpp"
#include "intercept/non_finite/sightings.hpp"
#include "intercept/non_finite/version_copies.hpp"
#include "intercept/objects/image_pixels.hpp"
#include "intercept/shared/addressed_launch.hpp"

namespace clcheck::layer {
namespace {

/// Beyond it a chain starts again from copies, so that memory and the time for a replay stay bounded.
constexpr std::size_t deepestChain = 2048;

/// A storage that a command changes.
struct StorageChange {
    std::shared_ptr<host::Storage> storage;
    std::size_t input = 0;
    FloatOutput output;
};

/// Needs the model's lock, as do `inputOf` and `endangeredBy`.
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

/// Several launches may each write a part of one output.
FloatOutput widenedOutput(FloatOutput output, const FloatOutput& earlier) {
    if (output.kernel != nullptr && earlier.kernel != nullptr && !output.pixel) {
        const Span hull{std::min(output.span.begin, earlier.span.begin), std::max(output.span.end, earlier.span.end)};
        const FloatSlots& slots = output.kernel->slots[output.parameter];
        if (slots == earlier.kernel->slots[earlier.parameter] &&
            (output.span.begin - hull.begin) % slots.elementSize() == 0) {
            output.span = hull;
        }
    }
    return output;
}

DerivationInput inputOf(const Model& model, const host::Memory& memory, const void* handle, bool isRead) {
    const VersionPointer& version = versionOf(*memory.storage);
    const host::Object* owner = model.objects().find(handle).get();
    while (owner != nullptr && owner->parent && owner->parent->type == host::ObjectType::Memory) {
        owner = owner->parent.get();
    }
    version->owner = owner == nullptr ? nullptr : owner->handle;
    return {.version = version,
            .storage = version->storage,
            .storageSize = version->size,
            .image = memory.image ? std::make_shared<const host::ImageShape>(*memory.image) : nullptr,
            .owner = version->owner,
            .span = memory.span,
            .isRead = isRead};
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

/// Those that are to be copied now, since the change takes them from others that need them.
std::vector<VersionPointer> endangeredBy(const std::vector<StorageChange>& changes, const Derivation* derivation) {
    std::vector<VersionPointer> endangered;
    for (const StorageChange& change : changes) {
        const VersionPointer& version = change.storage->contents;
        const auto isOnlyOverwritten = [&](const DerivationInput& input) {
            return input.version == version && !input.isRead;
        };
        const auto others = version.use_count() - 1 -
                            (derivation == nullptr ? 0 : std::ranges::count_if(derivation->inputs, isOnlyOverwritten));
        if (others > 0 && claimCopyOf(*version)) {
            endangered.push_back(version);
        }
    }
    return endangered;
}

void cutLongChains(Derivation& derivation) {
    for (DerivationInput& input : derivation.inputs) {
        const VersionPointer& version = input.version;
        if (const Model model; !version || !version->derivation || version->derivation->depth < deepestChain / 2) {
            continue;
        }
        const auto copy = contentsOf(version);
        const Model model;
        version->copy = copy;
        if (!derivation.spoiledEarlier && copy && classesOfOutput(version->output, *copy) != 0) {
            derivation.spoiledEarlier = std::make_shared<Version>(*version);
        }
        version->derivation.reset();
    }
    derivation.sumUpInputs();
}

/// `derivation` is null for a command that is not replayed.
void followChanges(Call& call, std::vector<StorageChange> changes, std::shared_ptr<Derivation> derivation) {
    if (derivation && derivation->depth > deepestChain) {
        cutLongChains(*derivation);
    }
    const auto endangered = [&] {
        const Model model;
        return endangeredBy(changes, derivation.get());
    }();
    std::ranges::for_each(endangered, keepCopyOf);
    call.afterDriver([&call, changes = std::move(changes), derivation = std::move(derivation)](cl_int status) mutable {
        const Model model;
        for (const StorageChange& change : status == CL_SUCCESS ? std::span(changes) : std::span<StorageChange>()) {
            VersionPointer& current = change.storage->contents;
            // One storage can be several arguments.
            if (!current || !current->command || current->command != call.command()) {
                const FloatOutput earlier = current ? current->output : FloatOutput{};
                current = newVersionOf(*change.storage, call.command());
                current->output = derivation ? earlier : FloatOutput{};
            }
            if (derivation) {
                DerivationInput& input = derivation->inputs[change.input];
                current->derivation = derivation;
                current->recipe = derivation->recipe;
                current->output =
                    change.output.kernel != nullptr ? widenedOutput(change.output, current->output) : current->output;
                current->owner = input.owner;
                input.result = current;
            }
        }
        changes.clear();
        derivation.reset();
    });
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

/// Null when it is as good as a write from the host.
std::shared_ptr<Derivation> derivationOf(const host::Touch& target, const host::Touch* source, FloatOutput& output) {
    const Model model;
    const auto partOf = [&](const host::Touch& touch) {
        DerivationInput input = inputOf(model, touch.memory, touch.handle, &touch == source);
        input.span = Region(touch.region).shiftedBy(touch.memory.span.begin).hull();
        return input;
    };
    const auto isComputed = [](const host::Touch* touch) {
        const VersionPointer& version = touch->memory.storage->contents;
        return version && version->derivation && version->output.kernel != nullptr && !touch->memory.storage->image;
    };
    const bool isCopy = source != nullptr && isComputed(source) && !target.memory.storage->image &&
                        !target.memory.storage->isShared && !target.isHostSide && source->region.spanCount() == 1 &&
                        target.region.spanCount() == 1;
    if (!isCopy && (!isComputed(&target) || target.region.byteCount() == target.memory.storage->size ||
                    target.handle == nullptr)) {
        return nullptr;
    }
    auto derivation = std::make_shared<Derivation>();
    derivation->action = isCopy ? Derivation::Action::Copy : Derivation::Action::HostWrite;
    derivation->inputs.push_back(partOf(target));
    if (isCopy) {
        const DerivationInput& from = derivation->inputs.emplace_back(partOf(*source));
        output = from.version->output;
        DerivationInput& to = derivation->inputs.front();
        output.span = to.span;
        to.version = to.span.size() == to.storageSize ? nullptr : to.version;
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

void deriveByCommand(Call& call) {
    using Way = host::Touch::Way;
    if (!followsVersions()) {
        return;
    }
    const host::Request& request = call.request();
    const auto read = std::ranges::find(request.touches, Way::Read, &host::Touch::way);
    if (request.touches.front().way == Way::Read && !request.transfers.empty()) {
        scanOnceRead(call, request.transfers.back().host);
    }
    for (const host::Touch& touch : request.touches) {
        if (touch.way == Way::Read) {
            continue;
        }
        if (request.isMapping && !request.isUnmap) {
            // The map shows the old contents, and the host may change them from then on.
            keepIfNeeded(*touch.memory.storage);
            const Model model;
            versionOf(*touch.memory.storage)->owner = nullptr;
            continue;
        }
        std::vector<StorageChange> changes{{touch.memory.storage}};
        auto derivation = derivationOf(touch, read == request.touches.end() ? nullptr : &*read, changes.front().output);
        followChanges(call, std::move(changes), std::move(derivation));
    }
}

}  // namespace clcheck::layer
