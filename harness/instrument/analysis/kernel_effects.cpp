#include "instrument/analysis/kernel_effects.hpp"

namespace clcheck {
namespace {

bool isPointerCast(const clang::Stmt* node, clang::CastKind kind) {
    const auto* conversion = dyn_cast<clang::CastExpr>(node);
    return conversion != nullptr && conversion->getCastKind() == kind;
}

/// Whether the node can turn data into a pointer. Arithmetic on a pointer's own bits, as for alignment, does not.
bool makesPointerFromData(const clang::Stmt* node) {
    if (isPointerCast(node, clang::CK_IntegralToPointer)) {
        return !anyNode(node, [](const clang::Stmt* part) { return isPointerCast(part, clang::CK_PointerToIntegral); });
    }
    if (isPointerCast(node, clang::CK_BitCast)) {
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

bool seesOtherAgentsWrites(const clang::Stmt* node) {
    const auto* value = dyn_cast<clang::Expr>(node);
    const clang::Expr* place = value == nullptr ? nullptr : loadedPlace(value);
    return (place != nullptr && place->getType().isVolatileQualified()) ||
           builtinOf(node).name.starts_with("atomic_load");
}

bool dependsOnOrder(const KernelCode& code, const clang::Stmt* node) {
    const Builtin builtin = builtinOf(node);
    const auto isNamed = [&](std::string_view part) { return builtin.name.find(part) != std::string::npos; };
    return builtin.kind == BuiltinKind::Atomic &&
           (code.isValueUsed(cast<clang::Expr>(node)) || isNamed("xchg") || isNamed("exchange") || isNamed("store"));
}

bool storesPadding(const KernelCode& code, const clang::Stmt* node) {
    const clang::Expr* place = changedPlace(node);
    if (place == nullptr || spaceOf(place->getType()) == AddressSpace::Private) {
        return false;
    }
    const auto element = elementTypeOf(code.context(), place->getType());
    return element ? element->lanes == 3 : place->getType()->isRecordType();
}

}  // namespace

KernelEffects effectsOf(const KernelCode& code) {
    KernelEffects effects{
        .prints = code.uses(BuiltinKind::Printf),
        .followsStoredAddresses = std::ranges::any_of(code.kernel()->parameters(), bringsPointersAsData)};
    code.forEachNode([&](const clang::Stmt* node) {
        const auto* value = dyn_cast<clang::Expr>(node);
        effects.followsStoredAddresses |= makesPointerFromData(node);
        effects.pollsMemory |= asLoop(node) && anyNode(node, seesOtherAgentsWrites);
        effects.usesFloats |= value != nullptr && value->getType()->hasFloatingRepresentation();
        effects.dependsOnAtomicOrder |= dependsOnOrder(code, node);
        effects.storesPadding |= storesPadding(code, node);
    });
    return effects;
}

}  // namespace clcheck
