#include <llvm/ADT/StringExtras.h>

#include "compiler/analysis/image_plan.hpp"
#include "compiler/rewrite/async_copy.hpp"
#include "compiler/rewrite/collectives.hpp"
#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/memory_access.hpp"
#include "compiler/rewrite/predication.hpp"

namespace clcheck {
namespace {

/// A call whose arguments were evaluated by the steps.
struct HeldCall {
    Steps steps;
    std::vector<Operand> arguments;
    std::map<unsigned, Place> places;  ///< What each pointer argument points to.
    std::string name;

    [[nodiscard]] std::string text() const {
        std::vector<std::string> texts;
        texts.reserve(arguments.size());
        for (const Operand& argument : arguments) {
            texts.push_back(argument.text);
        }
        return fmt::format("{}({})", name, llvm::join(texts, ", "));
    }
};

HeldCall holdArguments(Rewriter& rewriter, const clang::CallExpr* call, const std::string& name) {
    HeldCall held{.name = name};
    for (unsigned index = 0; index < call->getNumArgs(); ++index) {
        const clang::Expr* argument = call->getArg(index);
        if (!argument->getType()->isPointerType()) {
            // Memory orders and scopes have enum types, and must stay constants.
            const bool isOrder = argument->getType()->isEnumeralType();
            held.arguments.push_back(isOrder ? rewriteOperand(rewriter, argument)
                                             : holdOperand(rewriter, held.steps, argument));
            continue;
        }
        Pointer pointer = rewritePointer(rewriter, argument);
        held.steps.add(std::exchange(pointer.steps, {}));
        held.arguments.push_back({pointer.value, argument->getType(), {}});
        Place place = placeBehind(rewriter, pointer, argument->getType()->getPointeeType(), call);
        place.address = pointer.value;
        place.builtin = name;
        held.places[index] = place;
    }
    return held;
}

Place vectorPlace(const HeldCall& held, const Builtin& builtin) {
    const auto& [position, element] = *held.places.begin();
    const Operand& index = held.arguments[position - 1];
    const std::uint64_t stride = element.size * builtin.stride;
    Place place = element;
    place.steps = held.steps;
    place.origin.offset.add(index, static_cast<std::int64_t>(stride));
    place.origin.targets = place.origin.targets.movedBy(stride);
    place.address = fmt::format("({} + (size_t){} * {})", element.address, index.text, builtin.stride);
    place.size = element.size * builtin.lanes;
    place.alignment = static_cast<unsigned>(builtin.wantsVectorAlignment ? stride : element.size);
    place.text = held.text();
    return place;
}

std::string rewriteVectorLoad(Rewriter& rewriter, const clang::CallExpr* call, const Builtin& builtin) {
    Place place = vectorPlace(holdArguments(rewriter, call, builtin.name), builtin);
    place.type = call->getType();
    return loadFrom(rewriter, std::move(place), call);
}

std::string rewriteVectorStore(Rewriter& rewriter, const clang::CallExpr* call, const Builtin& builtin) {
    const HeldCall held = holdArguments(rewriter, call, builtin.name);
    Place place = vectorPlace(held, builtin);
    place.type = held.arguments.front().type;
    MemoryAccess access(rewriter, place, AccessKind::Write);
    const std::string store = onlyIf(
        access.allowed(), access.beforeWrite(held.arguments.front().text).then(access.unlessDropped(place.text)));
    return access.steps().then(access.outlined(call->getType(), store));
}

std::string rewriteAtomicInit(Rewriter& rewriter, const clang::CallExpr* call, const std::string& name) {
    const HeldCall held = holdArguments(rewriter, call, name);
    Place place = held.places.begin()->second;
    place.type = held.arguments.back().type;
    MemoryAccess access(rewriter, place, AccessKind::Write);
    Steps steps = held.steps;
    steps.add(access.steps());
    return steps.then(onlyIf(access.allowed(),
                             access.beforeWrite(held.arguments.back().text).then(access.unlessDropped(held.text()))));
}

std::string rewriteAtomic(Rewriter& rewriter, const clang::CallExpr* call, const std::string& name) {
    const HeldCall held = holdArguments(rewriter, call, name);
    const bool reads = atomicReads(rewriter.code, call);
    const bool writes = atomicWrites(call);
    Steps steps = held.steps;
    Steps before;
    Steps onFailure;
    Place variable;
    std::string operation;
    std::vector<std::string> conditions;
    for (const auto& [position, place] : held.places) {
        MemoryAccess access(rewriter, place, position == 0 ? AccessKind::Atomic : AccessKind::Read);
        steps.add(access.steps());
        conditions.push_back(access.allowed());
        if (position == 0) {
            before.add(reads ? access.beforeRead(nullptr, writes) : Steps{});
            before.add(writes ? access.beforeWrite("", true) : Steps{});
            variable = access.place();
            operation = call->getType()->isVoidType()
                            ? access.unlessDropped(held.text())
                            : access.unlessDropped(held.text(), rewriter.zero(call->getType()));
        } else {
            // The expected value of a compare-and-exchange, which only a failure replaces.
            before.add(access.beforeRead(nullptr));
            onFailure = access.beforeWrite("", true);
        }
    }
    AtomicCall atomic{call, variable, before};
    rewriter.notify(&Observer::onAtomic, atomic);
    if (!atomic.after.empty() || !onFailure.empty()) {
        operation = rewriter.hold(atomic.before, call->getType(), operation);
        atomic.before.add(atomic.after);
        atomic.before.add(onFailure.empty() ? "" : onlyIf("!" + operation, onFailure.then("(void)0")));
    }
    operation = atomic.before.then(operation);
    const std::string allowed = allOf(conditions);
    if (allowed.empty() || call->getType()->isVoidType()) {
        return steps.then(onlyIf(allowed, operation));
    }
    return steps.then(fmt::format("({} ? {} : {})", allowed, operation, rewriter.zero(call->getType())));
}

std::string rewriteFence(Rewriter& rewriter, const clang::CallExpr* call) {
    Steps steps;
    steps.add(rewriteChildren(rewriter, call));
    rewriter.notify(&Observer::onFence, call, steps);
    return steps.then("(void)0");
}

std::string rewriteSecondResult(Rewriter& rewriter, const clang::CallExpr* call, const std::string& name) {
    HeldCall held = holdArguments(rewriter, call, name);
    Place place = held.places.begin()->second;
    place.builtin.clear();
    const std::string second = rewriter.temporary(place.type);
    held.arguments.back().text = "&" + second;
    const std::string first = rewriter.hold(held.steps, call->getType(), held.text());
    held.steps.add(storeTo(rewriter, std::move(place), second, false));
    return held.steps.then(first);
}

bool dropsWritesOf(const KernelPlan& plan, const clang::Expr* image) {
    const std::vector<ArgumentFacts>& arguments = plan.request.specialization.arguments;
    return std::ranges::any_of(argumentsBehind(plan.code, image), [&](unsigned index) {
        return index < arguments.size() && arguments[index].dropsStores;
    });
}

std::string rewriteComputation(Rewriter& rewriter, const clang::CallExpr* call, const Builtin& builtin) {
    const bool isDropped = builtin.kind == BuiltinKind::ImageWrite && dropsWritesOf(rewriter.plan, call->getArg(0));
    const auto form = [&](const std::vector<Operand>& operands) {
        if (isDropped) {
            return fmt::format("((void)({}), (void)({}))", operands[1].text, operands[2].text);
        }
        std::vector<Edit> edits;
        edits.reserve(operands.size());
        for (unsigned index = 0; index < operands.size(); ++index) {
            edits.push_back({rewriter.plan.tree.span(call->getArg(index)), operands[index].text});
        }
        return rewriter.text.of(rewriter.plan.tree.span(call), std::move(edits));
    };
    BuiltinCall observed{{.at = call, .type = call->getType(), .form = form}, builtin};
    for (const clang::Expr* argument : call->arguments()) {
        observed.operands.push_back(rewriteOperand(rewriter, argument));
    }
    rewriter.notify(&Observer::beforeBuiltin, observed);
    observed.compute(rewriter);
    rewriter.notify(&Observer::afterBuiltin, observed);
    return observed.text();
}

}  // namespace

std::string rewriteBuiltinCall(Rewriter& rewriter, const clang::CallExpr* call) {
    const Builtin builtin = builtinOf(call);
    switch (builtin.kind) {
        case BuiltinKind::Barrier:
            return rewriteBarrier(rewriter, call);
        case BuiltinKind::Fence:
            return rewriteFence(rewriter, call);
        case BuiltinKind::Collective:
        case BuiltinKind::BlockRead:
        case BuiltinKind::BlockWrite:
            return rewriteCollective(rewriter, call);
        case BuiltinKind::VectorLoad:
            return rewriteVectorLoad(rewriter, call, builtin);
        case BuiltinKind::VectorStore:
            return rewriteVectorStore(rewriter, call, builtin);
        case BuiltinKind::Atomic:
            return isAtomicInit(call) ? rewriteAtomicInit(rewriter, call, builtin.name)
                                      : rewriteAtomic(rewriter, call, builtin.name);
        case BuiltinKind::SecondResult:
            return rewriteSecondResult(rewriter, call, builtin.name);
        case BuiltinKind::AsyncCopy:
        case BuiltinKind::Wait:
            return rewriteGroupCall(rewriter, call);
        case BuiltinKind::ImageRead:
        case BuiltinKind::ImageWrite:
        case BuiltinKind::Pure:
            return rewriteComputation(rewriter, call, builtin);
        case BuiltinKind::UnknownPointers:
            rewriter.noteUnchecked(
                call, fmt::format("what `{}` does with the memory that it is given is not checked", builtin.name));
            return rewriteChildren(rewriter, call);
        default:
            return rewriteChildren(rewriter, call);
    }
}

}  // namespace clcheck
