#include "compiler/checks/shuffle_stores.hpp"

#include "compiler/analysis/atomic_order.hpp"
#include "compiler/rewrite/kernel_entry.hpp"

namespace clcheck {
namespace {

bool hasAnyOf(const Targets& targets, const std::set<unsigned>& objects) {
    return std::ranges::any_of(targets.objects, [&](unsigned id) { return id != nullObject && objects.contains(id); });
}

}  // namespace

ShuffledStores::ShuffledStores(Rewriter& rewriter, const ShuffleFlow& flow) : rewriter_(rewriter) {
    rewriter.code.forEachNode([&](const clang::Stmt* node) {
        const auto* assignment = dyn_cast<clang::BinaryOperator>(node);
        if (assignment == nullptr || !assignment->isAssignmentOp() || !flow.carries(assignment->getRHS()) ||
            spaceOf(assignment->getLHS()->getType()) != AddressSpace::Global) {
            return;
        }
        const Targets targets = rewriter.pointsTo.ofPlace(changedPlace(node));
        if (mayBeReplaced(assignment, targets)) {
            remembered_.insert(node);
            objects_.insert(targets.objects.begin(), targets.objects.end());
        }
    });
}

bool ShuffledStores::mayBeReplaced(const clang::Expr* store, const Targets& targets) const {
    const auto writesThere = [&](const AccessFacts& access) {
        return access.writes && hasAnyOf(access.targets, targets.objects);
    };
    const KernelCode& code = rewriter_.code;
    const clang::Expr* place = changedPlace(store);
    const clang::Stmt* loop = store;
    while (loop != nullptr && !asLoop(loop)) {
        loop = code.parent(loop);
    }
    const bool mayRepeat = !code.encloses(code.kernel()->getBody(), store) ||
                           (loop != nullptr && place != nullptr && isInvariantIn(code, loop, place));
    return (mayRepeat && place != nullptr) || std::ranges::count_if(rewriter_.plan.accesses, writesThere) > 1;
}

std::string ShuffledStores::afterAssignment(const clang::Expr* assignment, const std::string& mark) const {
    return remembered_.contains(assignment) ? fmt::format("clc_remember_shuffled(clc, {})", mark)
                                            : fmt::format("clc_use_shuffled(clc, {}, CLC_SHUFFLED_IS_OUTPUT)", mark);
}

std::string ShuffledStores::beforeAccess(const Place& place, bool writes) const {
    if (!hasAnyOf(place.origin.targets, objects_)) {
        return {};
    }
    return fmt::format("clc_touch_shuffled(clc, {}, {}, {}, {})", place.origin.object, place.origin.offset.text(),
                       place.size, writes);
}

std::string ShuffledStores::atExit() const {
    // After a barrier, another work-item may have replaced it.
    const bool isInDoubt = rewriter_.code.uses(BuiltinKind::Barrier);
    return remembered_.empty() ? ""
                               : fmt::format("clc_use_shuffled(clc, {}(clc->stray_store), CLC_SHUFFLED_IS_OUTPUT)",
                                             isInDoubt ? "clc_doubted_mark" : "");
}

void ShuffledStores::setUp(KernelEntry& entry) const {
    if (remembered_.empty()) {
        return;
    }
    for (const char* name : {"stray_store", "stray_object", "stray_size", "stored_object", "stored_size"}) {
        entry.field("uint", name, "0");
    }
    entry.field("ulong", "stray_offset", "0");
    entry.field("ulong", "stored_offset", "0");
}

}  // namespace clcheck
