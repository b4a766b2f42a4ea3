#include "intercept/non_finite/storage_changes.hpp"

#include "intercept/non_finite/version_copies.hpp"

namespace clcheck::layer {
namespace {

/// Beyond it a chain starts again from copies, so that memory and the time for a replay stay bounded.
constexpr std::size_t deepestChain = 2048;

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

/// Those that are to be copied now, since the change takes them from others that need them. Needs the model's lock.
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

}  // namespace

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

}  // namespace clcheck::layer
