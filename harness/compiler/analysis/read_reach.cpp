#include "compiler/analysis/read_reach.hpp"

#include "compiler/analysis/retry_loop.hpp"
#include "compiler/analysis/written_address.hpp"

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
    if (!influence_.knows(place)) {
        return false;
    }
    const Influence::Vertex vertex = influence_.valueOf(place);
    return (reach.toRetries[vertex] ? reach.toOutputsUncorrected : reach.toOutputs)[vertex];
}

const clang::Stmt* ReadReach::retryLoopOf(const clang::Expr* atomic) const {
    const clang::Stmt* loop = atomic;
    while (loop != nullptr && !asLoop(loop)) {
        loop = plan_.code.parent(loop);
    }
    return comparesAndExchanges(atomic) && loop != nullptr && retriesExchange(plan_, loop) ? loop : nullptr;
}

void ReadReach::addCorrectedReads(const clang::Stmt* loop, std::set<Influence::Vertex>& reads) const {
    std::set<const clang::VarDecl*> renewed;
    forEachNode(loop, [&](const clang::Stmt* node) {
        const auto* unary = dyn_cast<clang::UnaryOperator>(node);
        const bool takesAddress = unary != nullptr && unary->getOpcode() == clang::UO_AddrOf;
        if (const clang::Expr* place = takesAddress ? unary->getSubExpr() : changedPlace(node)) {
            renewed.insert(rootVariable(place));
        }
    });
    renewed.erase(nullptr);
    plan_.code.forEachNode([&](const clang::Stmt* node) {
        const clang::Expr* place = readPlace(node);
        const clang::VarDecl* variable = place == nullptr ? nullptr : rootVariable(place);
        if (variable != nullptr && spaceOf(variable->getType()) == AddressSpace::Private &&
            (plan_.code.encloses(loop, node) ||
             (renewed.contains(variable) && plan_.tree.span(node).begin > plan_.tree.span(loop).begin))) {
            reads.insert(influence_.valueOf(node));
        }
    });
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
    std::set<Vertex> corrected;
    std::set<Vertex> plainAccesses;
    for (const Influence::Touch& touch : influence_.touches()) {
        const Vertex value = influence_.valueOf(touch.at);
        const bool isOwn = sharesObject(touch, read);
        const bool isOnThatPlace = isOwn && touch.isAtomic && !elsewhere.contains(touch.at);
        if (isOwn && touch.isAtomic) {
            atomics.push_back(value);
            if (const clang::Stmt* loop = isOnThatPlace ? retryLoopOf(touch.at) : nullptr) {
                addCorrectedReads(loop, corrected);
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
    const auto isCorrected = [&](Vertex vertex) { return corrected.contains(vertex) || isHarmless(vertex); };
    return {influence_.to(outputs, isHarmless), influence_.to(std::move(guesses), leavesVariables),
            influence_.to(outputs, isCorrected)};
}

}  // namespace clcheck
