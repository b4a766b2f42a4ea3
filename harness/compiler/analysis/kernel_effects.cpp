#include "compiler/analysis/kernel_effects.hpp"

#include "compiler/analysis/polling.hpp"

namespace clcheck {
namespace {

/// Whether the node can turn data into a pointer. Arithmetic on a pointer's own bits, as for alignment, does not.
bool makesPointerFromData(const clang::Stmt* node) {
    if (isCastOfKind(node, clang::CK_IntegralToPointer)) {
        return !anyNode(node, [](const clang::Stmt* part) { return isCastOfKind(part, clang::CK_PointerToIntegral); });
    }
    if (isCastOfKind(node, clang::CK_BitCast)) {
        const clang::QualType target = cast<clang::Expr>(node)->getType();
        return target->isPointerType() && holdsPointer(target->getPointeeType());
    }
    const auto* member = dyn_cast<clang::MemberExpr>(node);
    const auto* field = member == nullptr ? nullptr : dyn_cast<clang::FieldDecl>(member->getMemberDecl());
    return field != nullptr && field->getParent()->isUnion() && holdsPointer(field->getType());
}

bool bringsPointersAsData(const clang::ParmVarDecl* parameter) {
    const clang::QualType type = parameter->getType();
    return holdsPointer(type->isPointerType() ? type->getPointeeType() : type);
}

bool dependsOnOrder(const KernelCode& code, const clang::Stmt* node) {
    const Builtin builtin = builtinOf(node);
    const auto isNamed = [&](std::string_view part) { return builtin.name.find(part) != std::string::npos; };
    // What a clock gives differs between runs in the same way.
    if (builtin.kind == BuiltinKind::Opaque && (!builtin.isForeign || cast<clang::CallExpr>(node)->getNumArgs() == 0)) {
        return true;
    }
    return builtin.kind == BuiltinKind::Atomic &&
           (code.isValueUsed(cast<clang::Expr>(node)) || isNamed("xchg") || isNamed("exchange") || isNamed("store"));
}

bool isFloat(const clang::Stmt* node) {
    const auto* value = dyn_cast<clang::Expr>(node);
    return value != nullptr && value->getType()->hasFloatingRepresentation();
}

bool computesWithFloats(const KernelCode& code, const clang::Stmt* node) {
    bool computes = false;
    if (const auto* conversion = dyn_cast<clang::CastExpr>(node)) {
        const clang::CastKind kind = conversion->getCastKind();
        computes = kind == clang::CK_FloatingCast || kind == clang::CK_IntegralToFloating ||
                   kind == clang::CK_FloatingToIntegral || kind == clang::CK_FloatingToBoolean;
    } else if (const auto* binary = dyn_cast<clang::BinaryOperator>(node)) {
        computes = binary->getOpcode() != clang::BO_Assign && !binary->isCommaOp();
    } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(node)) {
        computes = unary->isArithmeticOp() || unary->isIncrementDecrementOp();
    } else if (const Builtin builtin = builtinOf(node); builtin.kind != BuiltinKind::None) {
        const bool moves = builtin.kind == BuiltinKind::VectorLoad || builtin.kind == BuiltinKind::VectorStore;
        computes = !moves || builtin.name.find("half") != std::string::npos;
    }
    return computes && (isFloat(node) || std::ranges::any_of(evaluatedChildren(node), isFloat)) &&
           !cast<clang::Expr>(node)->isEvaluatable(code.context());
}

bool tellsGroupsApart(const clang::Stmt* node) {
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(node); name != nullptr && namedVariable(name) == nullptr) {
        // That takes in the queries, the collective functions and the scopes of atomics.
        const std::string text = name->getDecl()->getNameAsString();
        return text.find("group") != std::string::npos || text.find("_local_") != std::string::npos;
    }
    const Builtin builtin = builtinOf(node);
    return builtin.team != Team::None || builtin.kind == BuiltinKind::Opaque ||
           builtin.kind == BuiltinKind::UnknownPointers || isa<clang::AsmStmt>(node);
}

/// The tables in the source are the same for every launch.
bool holdsData(const KernelPlan& plan, const Influence::Touch& touch) {
    return std::ranges::any_of(touch.objects, [&](unsigned id) {
        return id == lostObject || id >= firstImageObject || plan.objects[id].parameter >= 0 ||
               plan.objects[id].space == AddressSpace::Global || plan.objects[id].space == AddressSpace::Local;
    });
}

/// What can differ between two launches with the same sizes and scalars.
Influence::Reached reachOfData(const KernelPlan& plan, const Influence& influence) {
    std::vector<Influence::Vertex> data;
    for (const Influence::Touch& touch : influence.touches()) {
        if (touch.reads && holdsData(plan, touch)) {
            data.push_back(influence.valueOf(touch.at));
        }
    }
    plan.code.forEachNode([&](const clang::Stmt* node) {
        // Another buffer has another address.
        if (builtinOf(node).kind == BuiltinKind::Opaque || isCastOfKind(node, clang::CK_PointerToIntegral)) {
            data.push_back(influence.valueOf(node));
        }
    });
    return influence.from(std::move(data));
}

bool accessesDependOnData(const KernelPlan& plan, const Influence& influence) {
    bool hasUnknownAccess = plan.code.uses(BuiltinKind::UnknownPointers);
    plan.code.forEachNode([&](const clang::Stmt* node) { hasUnknownAccess |= isa<clang::AsmStmt>(node); });
    const Influence::Reached reached = reachOfData(plan, influence);
    return hasUnknownAccess || std::ranges::any_of(influence.touches(), [&](const Influence::Touch& touch) {
               return influence.reachesAddress(reached, touch) ||
                      (reached[influence.regionOf(touch.at)] && holdsData(plan, touch));
           });
}

}  // namespace

KernelEffects effectsOf(const KernelPlan& plan, const Influence& influence) {
    const KernelCode& code = plan.code;
    KernelEffects effects{
        .prints = code.uses(BuiltinKind::Printf),
        .followsStoredAddresses = std::ranges::any_of(code.kernel()->parameters(), bringsPointersAsData),
        .writesThroughStoredAddresses = false,
        .accessesDependOnData = accessesDependOnData(plan, influence),
        .dependsOnGroupSize = false,
        .pollsMemory = mayPoll(plan, influence),
        .computesWithFloats = false};
    code.forEachNode([&](const clang::Stmt* node) {
        effects.followsStoredAddresses |= makesPointerFromData(node);
        effects.dependsOnGroupSize |= tellsGroupsApart(node);
        effects.usesFloats |= isFloat(node);
        effects.computesWithFloats = effects.computesWithFloats || computesWithFloats(code, node);
        effects.dependsOnAtomicOrder |= dependsOnOrder(code, node);
    });
    const bool hasStoredAddresses = effects.followsStoredAddresses || plan.pointsTo.hasForeignPointers();
    for (const Influence::Touch& touch : influence.touches()) {
        effects.dependsOnGroupSize |= touchesSpace(touch, plan.objects, {AddressSpace::Local});
        effects.writesThroughStoredAddresses |=
            hasStoredAddresses && touch.writes && touch.objects.contains(lostObject);
    }
    return effects;
}

}  // namespace clcheck
