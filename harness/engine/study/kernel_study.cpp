#include "engine/study/kernel_study.hpp"

#include <algorithm>

#include "core/data/number.hpp"
#include "driver/probes/instrumenter.hpp"
#include "driver/probes/typical_traits.hpp"

namespace clcheck {
namespace {

std::size_t sizeOfAccess(const AccessSketch& access, const KernelSlice& slice) {
    std::size_t size = 0;
    for (const slice::Access& sliced : slice.accesses) {
        size = sliced.location == access.location ? std::max(size, sliced.size) : size;
    }
    return size;
}

std::size_t sizeOfMemory(const Binding& binding) {
    if (const auto* part = std::get_if<BufferBinding>(&binding)) {
        return part->size;
    }
    const auto* local = std::get_if<LocalSpec>(&binding);
    return local != nullptr ? local->bytes : 0;
}

}  // namespace

KernelStudy::KernelStudy(const ProgramSource& source, const RecordedLaunch& launch) {
    InstrumentRequest request{.source = source, .device = typicalTraits(source), .kernel = launch.signature.name};
    for (const unsigned storage : storagesOf(launch)) {
        request.specialization.arguments.push_back({.storage = storage});
    }
    const CheckedSource checked = askInstrumenter(request).checked;
    request.specialization.form = Form::TunedScreenWithCells;
    request.wantsSlice = true;
    slice = checked.failure.empty() ? askInstrumenter(request).slice : std::nullopt;
    if (!slice) {
        return;
    }
    for (const AccessSketch& access : checked.facts.accesses) {
        const std::size_t size = sizeOfAccess(access, *slice);
        for (const unsigned id : access.objects) {
            const MemoryObject& object = checked.objects.at(id);
            accesses.push_back({object.parameter, object.size,
                                size != 0 ? size : std::max<std::size_t>(object.element.size, 1), access.formula,
                                access.followsData});
        }
    }
}

proof::Proof KernelStudy::prove(const RecordedLaunch& launch, const std::vector<bool>& partlyWritten) const {
    if (!slice || std::ranges::count(launch.signature.parameters, ParameterKind::Image, &Parameter::kind) != 0) {
        return {.arguments = std::vector<proof::ArgumentProof>(launch.bindings.size())};
    }
    proof::LaunchFacts facts{launch.range, launch.signature.effects.dependsOnGroupSize};
    for (const unsigned storage : storagesOf(launch)) {
        const std::size_t index = facts.arguments.size();
        const Binding& binding = launch.bindings[index];
        const auto* value = std::get_if<HostValue>(&binding);
        const auto* part = std::get_if<BufferBinding>(&binding);
        facts.arguments.push_back({.bytes = value != nullptr ? value->contents.bytes : std::span<const std::byte>(),
                                   .extent = {sizeOfMemory(binding), 1, 1},
                                   .storage = storage,
                                   .offsetInStorage = part != nullptr ? part->offset : 0,
                                   .isPartlyWritten = partlyWritten[index]});
    }
    // A prover that has failed tries less hard, so answers of one could not be compared.
    return proof::Prover(*slice).prove(facts);
}

std::vector<unsigned> storagesOf(const RecordedLaunch& launch) {
    std::vector<unsigned> storages;
    std::map<std::size_t, unsigned> firstUsers;
    for (const Binding& binding : launch.bindings) {
        const auto own = static_cast<unsigned>(storages.size());
        const auto* part = std::get_if<BufferBinding>(&binding);
        storages.push_back(part != nullptr ? firstUsers.emplace(part->buffer, own).first->second : own);
    }
    return storages;
}

LaunchSizes sizesOfLaunch(const RecordedLaunch& launch) {
    LaunchSizes sizes{launch.range.global, launch.range.offset, launch.range.local};
    for (const Binding& binding : launch.bindings) {
        const std::size_t index = sizes.argumentSizes.size();
        sizes.argumentSizes.push_back(sizeOfMemory(binding));
        const auto* value = std::get_if<HostValue>(&binding);
        const auto& type = launch.signature.parameters[index].type.element;
        if (value != nullptr && type && type->lanes == 1 && !isFloating(type->scalar) &&
            value->contents.bytes.size() == type->size()) {
            sizes.integers[static_cast<int>(index)] = static_cast<std::int64_t>(
                std::min<Number>(loadNumber(type->scalar, value->contents.bytes.data()), INT64_MAX));
        }
    }
    return sizes;
}

std::optional<Rule> ruleOf(const slice::Check& check) {
    return check.mapOf < 0 ? std::optional(static_cast<Rule>(check.site % ruleTable.size())) : std::nullopt;
}

bool isOpen(const slice::Check& check, const Residue& residue) {
    return check.mapOf < 0 ? residue.has(check.site) : residue.needsMap(static_cast<unsigned>(check.mapOf));
}

}  // namespace clcheck
