#include "compiler/analysis/shadow_plan.hpp"

#include <algorithm>

#include "compiler/analysis/ownership.hpp"

namespace clcheck {
namespace {

/// Each `restrict` parameter is a party, and all others together are one. Says whether there is such a parameter.
bool numberRestrictParties(KernelPlan& plan, const std::vector<unsigned>& ids) {
    constexpr unsigned lastParty = 15;
    const auto isRestrict = [&](unsigned id) {
        const auto index = static_cast<unsigned>(plan.objects[id].parameter);
        return index < plan.code.kernel()->getNumParams() &&
               plan.code.kernel()->getParamDecl(index)->getType().isRestrictQualified();
    };
    if (std::ranges::none_of(ids, isRestrict)) {
        return false;
    }
    unsigned parties = 0;
    for (const unsigned id : ids) {
        plan.objects[id].restrictParty = isRestrict(id) ? std::min(++parties, lastParty) : 0;
    }
    return true;
}

/// Buffers that overlap share their cells, and so their granule.
void planStorage(KernelPlan& plan, const std::vector<unsigned>& ids) {
    if (ids.size() == 1 && isTouchedElementwise(plan, plan.objects[ids.front()])) {
        return;
    }
    Object all;
    all.granule = 128;
    for (const unsigned id : ids) {
        const Object& object = plan.objects[id];
        all.isRead = all.isRead || object.isRead;
        all.isWritten = all.isWritten || object.isWritten;
        all.hasPlainAccess = all.hasPlainAccess || object.hasPlainAccess;
        all.hasAtomicAccess = all.hasAtomicAccess || object.hasAtomicAccess;
        all.hasAsyncAccess = all.hasAsyncAccess || object.hasAsyncAccess;
        all.granule = std::min(all.granule, object.granule);
    }
    const Specialization& launch = plan.request.specialization;
    const bool mayGuess = launch.guessesOwnership();
    const bool isLikeBuffer = plan.objects[ids.front()].addressed == Addressed::AtStart;
    if (mayGuess && ids.size() == 1 && isLikeBuffer && all.isWritten && !all.hasAsyncAccess) {
        Object& object = plan.objects[ids.front()];
        object.ownRange = guessOwnRange(plan.code, object, launch.idLimit);
        if (object.ownRange) {
            return;
        }
    }
    if (launch.form == Form::Counting) {
        return;
    }
    if (ids.size() > 1 && all.isWritten && plan.request.checks.has(Rule::RestrictAliased) &&
        numberRestrictParties(plan, ids)) {
        all.hasPlainAccess = true;
    }
    for (const unsigned id : ids) {
        plan.objects[id].granule = all.granule;
        plan.objects[id].hasAsyncAccess = all.hasAsyncAccess;
        plan.objects[id].cellWords = cellWordsFor(all, launch.form);
    }
}

}  // namespace

unsigned cellWordsFor(const Object& object, Form form) {
    if (!object.isWritten || !object.hasPlainAccess) {
        return 0;
    }
    const unsigned witnesses = traitsOf(form).isScreen ? 0 : (object.isRead || object.hasAtomicAccess ? 2 : 1);
    return 1 + witnesses + (object.hasAsyncAccess ? 1 : 0);
}

void planRaceCells(KernelPlan& plan) {
    const Specialization& launch = plan.request.specialization;
    if (!plan.request.checks.has(Kind::Race)) {
        return;
    }
    std::map<unsigned, std::vector<unsigned>> storages;
    for (unsigned id = lostObject + 1; id < plan.objects.size(); ++id) {
        Object& object = plan.objects[id];
        if (object.space == AddressSpace::Local) {
            const bool isTracked = !launch.concessions.has(Concession::NoLocalCells) && launch.form != Form::Counting &&
                                   launch.residue.mayRace(id);
            object.cellWords = isTracked ? cellWordsFor(object, launch.form) : 0;
        } else if (object.parameter >= 0 && !launch.concessions.has(Concession::NoGlobalCells)) {
            storages[launch.arguments.at(static_cast<std::size_t>(object.parameter)).storage].push_back(id);
        }
    }
    for (const auto& [storage, ids] : storages) {
        if (std::ranges::any_of(ids, [&](unsigned id) { return launch.residue.mayRace(id); })) {
            planStorage(plan, ids);
        }
    }
}

void planExtraWords(KernelPlan& plan) {
    for (unsigned id = lostObject + 1; id < plan.objects.size(); ++id) {
        plan.objects[id].cellWords += plan.objects[id].restrictParty ? 1 : 0;
    }
    for (auto& [argument, image] : plan.images) {
        image.tracksOwnWrites = image.isRead && image.cellWords != 0 && plan.request.checks.has(Rule::ImageNotFenced);
        image.cellWords += image.tracksOwnWrites ? 1 : 0;
    }
}

AddressSpace shadowSpace(const Object& object) {
    return object.space == AddressSpace::Constant ? AddressSpace::Global : object.space;
}

std::uint64_t privateMapWords(const Object& object) {
    return std::max<std::uint64_t>((object.size / object.mapGranule + 7) / 8, 1);
}

void planWrittenMaps(KernelPlan& plan) {
    const Specialization& launch = plan.request.specialization;
    bool hasSource = false;
    for (unsigned id = lostObject + 1; id < plan.objects.size(); ++id) {
        Object& object = plan.objects[id];
        const bool isSource = checksUnwrittenReads(plan) && object.isRead;
        bool needsMap = isSource && object.mayBeUnwritten && launch.residue.needsMap(id);
        if (object.space == AddressSpace::Local) {
            needsMap = isSource && !launch.concessions.has(Concession::NoLocalMaps) && launch.residue.needsMap(id);
        } else if (object.parameter >= 0) {
            needsMap = launch.arguments.at(static_cast<std::size_t>(object.parameter)).hasWrittenMap &&
                       (object.isWritten || isSource);
        }
        object.hasWrittenMap = needsMap && !object.hasUnknownAccess;
        hasSource = hasSource || (isSource && object.hasWrittenMap);
    }
    // Screening only has to notice the first read.
    const auto isMappedSource = [](const auto& entry) { return entry.second.hasWrittenMap && entry.second.isRead; };
    hasSource = hasSource || (checksUnwrittenReads(plan) && std::ranges::any_of(plan.images, isMappedSource));
    if (hasSource && !launch.isScreen()) {
        plan.taint.emplace(plan.code, plan.pointsTo, plan.objects, plan.images);
    }
}

bool checksUnwrittenReads(const KernelPlan& plan) {
    return plan.request.checks.has(Rule::UnwrittenRead) || plan.request.checks.has(Rule::UnwrittenDropped);
}

}  // namespace clcheck
