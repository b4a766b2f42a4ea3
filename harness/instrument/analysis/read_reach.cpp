#include "instrument/analysis/read_reach.hpp"

#include "instrument/analysis/retry_loop.hpp"

namespace clcheck {
namespace {

bool assignsConstant(const KernelCode& code, const clang::Expr* change) {
    const auto* assignment = dyn_cast<clang::BinaryOperator>(change);
    return assignment != nullptr && assignment->getOpcode() == clang::BO_Assign &&
           assignment->getRHS()->isEvaluatable(code.context());
}

}  // namespace

bool ReadReach::reachesOutput(const clang::Expr* place, const std::set<unsigned>& objects) {
    if (!known_.contains(objects)) {
        known_[objects] = reachOf(objects);
    }
    // A guess that a retry loop corrects is gone when the loop ends, though its variable lives on.
    const Reach& reach = known_[objects];
    return influence_.knows(place) && reach.toOutputs[influence_.valueOf(place)] &&
           !reach.toRetries[influence_.valueOf(place)];
}

bool ReadReach::isRetried(const clang::Expr* atomic) const {
    const clang::Stmt* loop = atomic;
    while (loop != nullptr && !asLoop(loop)) {
        loop = plan_.code.parent(loop);
    }
    return comparesAndExchanges(atomic) && loop != nullptr && retriesExchange(plan_, loop);
}

ReadReach::Reach ReadReach::reachOf(const std::set<unsigned>& objects) const {
    using Vertex = Influence::Vertex;
    const Influence::Touch read{.objects = objects};
    std::vector<Vertex> outputs;
    std::vector<Vertex> atomics;
    std::vector<Vertex> guesses;
    std::set<Vertex> harmless;
    std::set<Vertex> plainAccesses;
    for (const Influence::Touch& touch : influence_.touches()) {
        const Vertex value = influence_.valueOf(touch.at);
        const bool isOwn = sharesObject(touch, read);
        if (isOwn && touch.isAtomic) {
            atomics.push_back(value);
            if (isRetried(touch.at)) {
                guesses.push_back(influence_.valueOf(cast<clang::CallExpr>(touch.at)->getArg(1)));
            }
        } else if (isOwn) {
            plainAccesses.insert(value);
        }
        if (isOwn && (touch.isAtomic || assignsConstant(plan_.code, touch.at))) {
            harmless.insert(value);
        } else if (touch.writes && touchesSpace(touch, plan_.objects, {AddressSpace::Global})) {
            outputs.push_back(value);
        }
    }
    plan_.code.forEachNode([&](const clang::Stmt* node) {
        if (builtinOf(node).kind == BuiltinKind::Printf) {
            outputs.insert(outputs.end(), {influence_.valueOf(node), influence_.regionOf(node)});
        }
    });
    // In `if (!*taken && atomic_xchg(taken, 1) == 0)` it is the atomic that has the last word on what runs.
    const Influence::Reached byAtomics =
        influence_.from(atomics, [&](Vertex vertex) { return plainAccesses.contains(vertex); });
    const auto isHarmless = [&](Vertex vertex) {
        return harmless.contains(vertex) || (influence_.isRegion(vertex) && byAtomics[vertex]);
    };
    const auto leavesVariables = [&](Vertex vertex) {
        return harmless.contains(vertex) || influence_.isRegion(vertex);
    };
    return {influence_.to(std::move(outputs), isHarmless), influence_.to(std::move(guesses), leavesVariables)};
}

}  // namespace clcheck
