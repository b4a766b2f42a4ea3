#include "engine/checked/settlement.hpp"

#include "driver/commands/memory_views.hpp"
#include "engine/checked/footprints.hpp"

namespace clcheck {
namespace {

/// A proof knows which buffers overlap, but not what an image shares its pixels with.
bool hasSharedImage(const std::vector<Argument>& arguments) {
    return std::ranges::any_of(arguments, [&](const Argument& argument) {
        cl_mem image = std::holds_alternative<ImageArgument>(argument) ? memoryOf(argument) : nullptr;
        return image != nullptr && (parentOf(image) != nullptr || std::ranges::count(arguments, image, memoryOf) > 1);
    });
}

bool isShadowed(const slice::Object& object, const Residue& residue) {
    return residue.racing.contains(object.id) || residue.mapped.contains(object.id);
}

}  // namespace

LaunchInputs Settlement::inputsOfRun(const std::vector<Argument>& arguments,
                                     const std::vector<std::size_t>& footprintArguments,
                                     const std::vector<unsigned>& unreachedMarks) const {
    LaunchInputs inputs = proof.siteInputs;
    for (const slice::Object& object : slice->objects) {
        const auto argument = static_cast<std::size_t>(object.parameter);
        const bool isFollowed = argument < arguments.size() && (writtenMapOf(arguments[argument])() != nullptr ||
                                                                std::ranges::count(footprintArguments, argument) != 0);
        // Without a proof, a buffer that is only read may overlap one that is written.
        if (isFollowed || (object.space != AddressSpace::Private && proof.residue.mayRace(object.id))) {
            inputs |= object.accessInputs;
        }
    }
    for (const unsigned mark : unreachedMarks) {
        inputs |= slice->markInputs[mark];
    }
    return inputs;
}

std::vector<bool> Settlement::storesNeeded(const KernelSignature& signature, const std::vector<Argument>& arguments,
                                           LaunchInputs inputs) const {
    const bool isShared = hasSharedImage(arguments);
    // Race cells compare the values that are written.
    const bool valuesCount = proof.residue.isEverything || !proof.residue.racing.empty();
    std::vector<bool> isNeeded;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Parameter& parameter = signature.parameters[index];
        const bool seesStores = parameter.isRead && (isShared || proof.arguments[index].mayReadOwnStores);
        isNeeded.push_back((parameter.isWritten && !slice->canDropStores[index]) ||
                           (seesStores && (valuesCount || inputs.hasParameter(index))));
    }
    return isNeeded;
}

bool Settlement::firstGroupStandsForAll(const KernelSignature& signature) const {
    LaunchInputs varying = LaunchInputs::groups() | LaunchInputs::chance();
    for (std::size_t index = 0; index < signature.parameters.size(); ++index) {
        const ParameterKind kind = signature.parameters[index].kind;
        varying |= kind == ParameterKind::Buffer || kind == ParameterKind::Image ? LaunchInputs::parameter(index)
                                                                                 : LaunchInputs{};
    }
    bool hasLocal = false;
    for (const slice::Object& object : slice->objects) {
        if (object.space == AddressSpace::Local && isShadowed(object, proof.residue)) {
            if (object.accessInputs.meets(varying)) {
                return false;
            }
            hasLocal = true;
        }
    }
    return hasLocal && !slice->asksLaunchSize;
}

Residue Settlement::residueBesidesLocalMemory() const {
    Residue rest = proof.residue;
    for (const slice::Object& object : slice->objects) {
        if (object.space == AddressSpace::Local) {
            rest.racing.erase(object.id);
            rest.mapped.erase(object.id);
        }
    }
    return rest;
}

double Settlement::shareOf(const Residue& residue) const {
    return residue.isEverything || !residue.racing.empty() || !residue.mapped.empty()
               ? 1
               : static_cast<double>(residue.sites.size()) / static_cast<double>(slice->checks.size() + 1);
}

proof::LaunchFacts factsForProof(const KernelSignature& signature, const LaunchShape& shape,
                                 const HostQuestions& questions) {
    proof::LaunchFacts facts{shape.range, signature.effects.dependsOnGroupSize};
    facts.arguments.reserve(shape.arguments.size());
    for (std::size_t index = 0; index < shape.arguments.size(); ++index) {
        const auto* value = std::get_if<ValueArgument>(&shape.arguments[index]);
        const Placement& placement = shape.placements[index];
        facts.arguments.push_back({.bytes = value == nullptr ? std::span<const std::byte>() : value->bytes,
                                   .extent = footprintExtent(shape, index),
                                   .storage = placement.storage,
                                   .offsetInStorage = placement.offsetInStorage});
    }
    for (const std::size_t index : questions.partlyWritten) {
        facts.arguments.at(index).isPartlyWritten = true;
    }
    for (const std::size_t index : questions.footprintArguments) {
        facts.arguments.at(index).wantsFootprint = true;
    }
    return facts;
}

}  // namespace clcheck
