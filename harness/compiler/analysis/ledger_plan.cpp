#include "compiler/analysis/ledger_plan.hpp"

#include <algorithm>

#include "compiler/analysis/synchronization.hpp"

namespace clcheck {
namespace {

/// A bit for each kind of memory whose accesses the kernel may order by other means than its groups' barriers.
unsigned finelyOrderedMemories(const KernelPlan& plan) {
    // Only a ledger can tell that a race lies within a sub-group, which the message should say.
    const bool namesSubGroups = plan.usesSubGroups && !plan.request.specialization.isScreen();
    unsigned memories = plan.followsHandshakes || namesSubGroups ? ~0U : 0;
    plan.code.forEachNode([&](const clang::Stmt* node) {
        const Builtin builtin = builtinOf(node);
        if (builtin.kind == BuiltinKind::Barrier && builtin.team == Team::SubGroup) {
            memories |= synchronizationOf(plan.code, node).memories;
        }
    });
    return memories;
}

/// The object and those that overlap it, which share their shadow.
std::vector<const Object*> sharersOf(const KernelPlan& plan, const Object& object) {
    const auto& arguments = plan.request.specialization.arguments;
    const auto storageOf = [&](const Object& buffer) {
        const auto index = static_cast<std::size_t>(buffer.parameter);
        return index < arguments.size() ? std::optional(arguments[index].storage) : std::nullopt;
    };
    std::vector<const Object*> sharers{&object};
    for (unsigned id = lostObject + 1; storageOf(object) && id < plan.objects.size(); ++id) {
        if (storageOf(plan.objects[id]) == storageOf(object)) {
            sharers.push_back(&plan.objects[id]);
        }
    }
    return sharers;
}

void makeLedger(const KernelPlan& plan, Object& object, bool isFinelyOrdered) {
    const auto sharers = sharersOf(plan, object);
    const auto anyHas = [&](auto property) { return std::ranges::any_of(sharers, property); };
    if (object.cellWords != 0 && (isFinelyOrdered || anyHas(&Object::hasNarrowAtomics))) {
        const unsigned pairsWithAtomics = anyHas(&Object::hasNarrowAtomics) ? 4 : 3;
        const unsigned pairs = anyHas(&Object::hasAtomicAccess) ? pairsWithAtomics : (anyHas(&Object::isRead) ? 2 : 1);
        object.hasLedger = true;
        object.cellWords = 1 + pairs * CLC_ENTRY_WORDS + (object.hasAsyncAccess ? 1 : 0);
    }
}

}  // namespace

void noteNarrowAtomics(KernelPlan& plan) {
    for (const AccessFacts& access : plan.accesses) {
        const unsigned scope = access.isAtomic ? synchronizationOf(plan.code, access.at).scope : CLC_SCOPE_DEVICE;
        for (const unsigned id : access.targets.objects) {
            Object& object = plan.objects[id];
            if (scope < (object.space == AddressSpace::Local ? CLC_SCOPE_GROUP : CLC_SCOPE_DEVICE)) {
                object.hasNarrowAtomics = object.hasPlainAccess = true;
            }
        }
    }
}

void planLedgers(KernelPlan& plan) {
    plan.code.forEachNode([&](const clang::Stmt* node) {
        plan.usesSubGroups = plan.usesSubGroups || builtinOf(node).name.find("sub_group") != std::string::npos ||
                             synchronizationOf(plan.code, node).scope == CLC_SCOPE_SUB_GROUP;
    });
    plan.followsHandshakes = hasHandshakes(plan.code);
    const unsigned memories = finelyOrderedMemories(plan);
    for (unsigned id = lostObject + 1; id < plan.objects.size(); ++id) {
        const unsigned memory = plan.objects[id].space == AddressSpace::Local ? CLC_LOCAL_MEMORY : CLC_GLOBAL_MEMORY;
        makeLedger(plan, plan.objects[id], (memories >> memory & 1U) != 0);
    }
    for (auto& [argument, image] : plan.images) {
        makeLedger(plan, image, (memories >> CLC_IMAGE_MEMORY & 1U) != 0);
    }
    plan.followsHandshakes = plan.followsHandshakes && hasLedgers(plan);
}

bool hasLedgers(const KernelPlan& plan) {
    for (unsigned id = 0; id < plan.objects.size(); ++id) {
        if (plan.objects[id].hasLedger) {
            return true;
        }
    }
    return std::ranges::any_of(plan.images, [](const auto& entry) { return entry.second.hasLedger; });
}

}  // namespace clcheck
