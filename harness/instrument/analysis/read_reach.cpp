#include "instrument/analysis/read_reach.hpp"

#include "instrument/analysis/retry_loop.hpp"
#include "instrument/analysis/written_address.hpp"

namespace clcheck {
namespace {

bool assignsConstant(const KernelCode& code, const clang::Expr* change) {
    const auto* assignment = dyn_cast<clang::BinaryOperator>(change);
    return assignment != nullptr && assignment->getOpcode() == clang::BO_Assign &&
           assignment->getRHS()->isEvaluatable(code.context());
}

}  // namespace

bool ReadReach::reachesOutput(const clang::Expr* place, const std::set<unsigned>& objects) {
    const Influence::Touch read{.objects = objects};
    const auto address = addressOfPlace(plan_, place);
    Atomics elsewhere;
    for (const Influence::Touch& touch : influence_.touches()) {
        if (touch.isAtomic && sharesObject(touch, read) &&
            areOtherElements(address, addressInPointer(plan_, touch.address.front()))) {
            elsewhere.insert(touch.at);
        }
    }
    const auto [entry, isNew] = known_.try_emplace({objects, elsewhere});
    if (isNew) {
        entry->second = reachOf(objects, elsewhere);
    }
    // A guess that a retry loop corrects is gone when the loop ends, though its variable lives on.
    const Reach& reach = entry->second;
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

std::vector<Influence::Vertex> ReadReach::guessOf(const clang::CallExpr* exchange) const {
    const clang::Expr* expected = exchange->getArg(1);
    return expected->getType()->isPointerType() ? influence_.contentsOf(plan_.pointsTo.ofPointer(expected).objects)
                                                : std::vector{influence_.valueOf(expected)};
}

ReadReach::Reach ReadReach::reachOf(const std::set<unsigned>& objects, const Atomics& elsewhere) const {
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
        const bool isOnThatPlace = isOwn && touch.isAtomic && !elsewhere.contains(touch.at);
        if (isOwn && touch.isAtomic) {
            atomics.push_back(value);
            if (isOnThatPlace && isRetried(touch.at)) {
                std::ranges::copy(guessOf(cast<clang::CallExpr>(touch.at)), std::back_inserter(guesses));
            }
        } else if (isOwn) {
            plainAccesses.insert(value);
        }
        if (isOnThatPlace || (isOwn && assignsConstant(plan_.code, touch.at))) {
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
