#include "intercept/non_finite/derivations.hpp"
#include "intercept/non_finite/sightings.hpp"
#include "intercept/non_finite/storage_changes.hpp"
#include "intercept/non_finite/version_copies.hpp"

namespace clcheck::layer {
namespace {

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
