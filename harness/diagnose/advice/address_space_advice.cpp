// Memory that is shared and should not be, and the other way round.

#include <fmt/core.h>

#include "diagnose/advice/advice.hpp"
#include "diagnose/advice/source_queries.hpp"

namespace clcheck {
namespace {

bool isSingledOut(const SourceFacts& facts, Spot spot) {
    const EarlyExit* exit = exitBefore(facts, spot);
    return (exit != nullptr && facts.constructs[exit->spot.construct].singlesOut) ||
           std::ranges::any_of(constructsAround(facts, spot),
                               [&](unsigned number) { return facts.constructs[number].singlesOut; });
}

bool hasBarrierBetween(const SourceFacts& facts, Spot first, Spot last) {
    return std::ranges::any_of(facts.syncPoints, [&](const SyncPoint& point) {
        return point.spot.statement > first.statement && point.spot.statement < last.statement;
    });
}

/// Every work-item stores to the same elements, and then reads back what it takes for its own values.
bool isScratch(const SourceFacts& facts, std::uint64_t object) {
    const auto accesses = accessesTo(facts, object);
    const auto stores = plainStoresTo(facts, object);
    const auto showsSharing = [&](const AccessSketch* access) {
        return access->followsId || access->isCollective || isSingledOut(facts, access->spot);
    };
    const auto holdsOwnValue = [](const AccessSketch* store) { return store->storesOwnValue && !store->followsData; };
    const auto isRead = [](const AccessSketch* access) { return access->reads && !access->writes; };
    if (stores.empty() || stores.front() != accesses.front() || stores.front()->followsData ||
        std::ranges::any_of(accesses, showsSharing) || std::ranges::none_of(accesses, isRead)) {
        return false;
    }
    return std::ranges::any_of(stores, holdsOwnValue) ||
           !hasBarrierBetween(facts, accesses.front()->spot, accesses.back()->spot);
}

}  // namespace

bool adviseOnSharedScratch(Finding& finding, const FaultContext& context, std::uint64_t object) {
    const MemoryObject& memory = context.object(object);
    if (memory.space == AddressSpace::Private || !isScratch(context.source.facts, object)) {
        return false;
    }
    const bool isLocal = memory.space == AddressSpace::Local;
    // In global memory it may as well be a result that all add to.
    if (!isLocal && !plainStoresTo(context.source.facts, object).front()->storesOwnValue) {
        return false;
    }
    // With a barrier, one work-item may have been meant to store for all.
    const auto accesses = accessesTo(context.source.facts, object);
    const Origin origin =
        originOf(isLocal ? Mistake::LocalScratch : Mistake::GlobalScratch, memory.location, memory.name);
    blameAlone(finding,
               guessed(origin, hasBarrierBetween(context.source.facts, accesses.front()->spot, accesses.back()->spot)));
    finding.help = memory.parameter < 0 && isLocal
                       ? "remove `local` from the declaration, so that each work-item has its own private copy"
                       : "keep these values in a private variable, declared in the kernel's body";
    return true;
}

bool adviseOnPrivateTakenForShared(Finding& finding, const FaultContext& context, std::uint64_t object) {
    const SourceFacts& facts = context.source.facts;
    const MemoryObject& memory = context.object(object);
    const auto stores = plainStoresTo(facts, object);
    if (memory.space != AddressSpace::Private || stores.empty()) {
        return false;
    }
    const bool waits = hasBarrierBetween(facts, stores.front()->spot, accessesTo(facts, object).back()->spot);
    const auto fillsOwnPart = [&](const AccessSketch* store) {
        return store->followsId ? waits || !store->storesConstant : waits && isSingledOut(facts, store->spot);
    };
    const auto isReadByWriter = [&](const AccessSketch* access) {
        return !access->reads || access->followsId || isSingledOut(facts, access->spot);
    };
    if (!std::ranges::all_of(stores, fillsOwnPart) ||
        (!stores.front()->followsId && std::ranges::all_of(accessesTo(facts, object), isReadByWriter))) {
        return false;
    }
    // A store under a test of the id may as well leave the other work-items' copies unused on purpose.
    const bool isCertain = waits && stores.front()->followsId;
    blameAlone(finding, guessed(originOf(Mistake::PrivateTakenForShared, memory.location, memory.name), !isCertain));
    finding.help =
        waits ? "if the group is meant to share it, declare it `local`, at the top of the kernel"
              : "read those values from the global buffer; or, to share them within one group, declare it `local` and "
                "call `barrier(CLK_LOCAL_MEM_FENCE)` between the stores and the reads" +
                    barrierProviso(facts, {stores.front()->spot});
    return true;
}

}  // namespace clcheck
