#include "compiler/analysis/points_to.hpp"

#include <algorithm>
#include <bit>

namespace clcheck {
namespace {

Targets targetsAt(std::optional<unsigned> object) {
    return object ? Targets{.objects = {*object}} : Targets{};
}

AddressSpace pointeeSpace(const clang::Expr* pointer) {
    return spaceOf(pointer->getType()->getPointeeType());
}

/// A power of two that divides the value; 0 when the value is zero.
std::uint64_t knownFactor(const KernelCode& code, const clang::Expr* value) {
    value = value->IgnoreParenImpCasts();
    if (const auto constant = constantInteger(code.context(), value)) {
        const std::uint64_t bits = constant->extOrTrunc(64).getZExtValue();
        return std::min<std::uint64_t>(bits & -bits, 128);
    }
    if (const auto* variable = namedVariable(value); code.isFixed(variable) && variable->hasInit()) {
        return code.hasGoto() ? 1 : knownFactor(code, variable->getInit());
    }
    const auto* binary = dyn_cast<clang::BinaryOperator>(value);
    if (binary == nullptr || !binary->getLHS()->getType()->isIntegerType()) {
        return 1;
    }
    if (binary->getOpcode() == clang::BO_Mul) {
        return std::min<std::uint64_t>(knownFactor(code, binary->getLHS()) * knownFactor(code, binary->getRHS()), 128);
    }
    if (binary->isAdditiveOp()) {
        const std::uint64_t bits = knownFactor(code, binary->getLHS()) | knownFactor(code, binary->getRHS());
        return bits & -bits;
    }
    return 1;
}

}  // namespace

bool Targets::merge(const Targets& other) {
    const auto before = std::tuple(objects.size(), alignment, moved);
    objects.insert(other.objects.begin(), other.objects.end());
    alignment = std::min(alignment, other.alignment);
    moved = moved || other.moved;
    return before != std::tuple(objects.size(), alignment, moved);
}

Targets Targets::movedBy(std::uint64_t bytes) const {
    if (bytes == 0) {
        return *this;
    }
    return {objects, static_cast<unsigned>(std::min<std::uint64_t>(alignment, bytes & -bytes)), true};
}

PointsTo::PointsTo(const KernelCode& code, const ObjectTable& objects) : code_(code), objects_(objects) {
    findForeignPointers();
    for (const clang::ParmVarDecl* parameter : code.kernel()->parameters()) {
        if (parameter->getType()->isPointerType()) {
            const unsigned pointee = objects.ofPointee(parameter);
            values_[parameter] =
                targetsAt(pointee).movedBy(objects[pointee].addressed == Addressed::InsideBlock ? 1 : 0);
            const bool isLocal = spaceOf(parameter->getType()->getPointeeType()) == AddressSpace::Local;
            if (!isFollowed(parameter) || (hasForeignPointers_ && !isLocal)) {
                escaped_.insert(pointee);
            }
        }
    }
    for (unsigned id = lostObject + 1; id < objects.size() && hasForeignPointers_; ++id) {
        if (objects[id].addressed == Addressed::Variable || objects[id].addressed == Addressed::Blocks) {
            escaped_.insert(id);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (const clang::FunctionDecl* function : code.functions()) {
            forEachNode(function->getBody(), [&](const auto* node) { changed = propagate(node, function) || changed; });
        }
    }
}

void PointsTo::findForeignPointers() {
    hasForeignPointers_ = objects_.blocks().has_value();
    bool makesIntegers = false;
    bool makesPointers = false;
    for (const clang::ParmVarDecl* parameter : code_.kernel()->parameters()) {
        const clang::QualType type = parameter->getType();
        hasForeignPointers_ = hasForeignPointers_ || (!type->isPointerType() && holdsPointer(type));
    }
    code_.forEachNode([&](const clang::Stmt* node) {
        const auto* conversion = dyn_cast<clang::CastExpr>(node);
        if (conversion == nullptr) {
            return;
        }
        makesIntegers = makesIntegers || conversion->getCastKind() == clang::CK_PointerToIntegral;
        makesPointers = makesPointers || conversion->getCastKind() == clang::CK_IntegralToPointer;
        if (conversion->getCastKind() == clang::CK_LValueToRValue && holdsPointer(conversion->getType())) {
            const AddressSpace source = spaceOf(conversion->getSubExpr()->getType());
            hasForeignPointers_ = hasForeignPointers_ || source != AddressSpace::Private;
        }
    });
    hasForeignPointers_ = hasForeignPointers_ || (makesPointers && !makesIntegers);
}

bool PointsTo::propagate(const clang::Stmt* node, const clang::FunctionDecl* function) {
    bool changed = false;
    const auto flow = [&](const clang::Decl* to, const Targets& targets) {
        changed = values_[to].merge(targets) || changed;
    };
    const auto* expression = dyn_cast<clang::Expr>(node);
    if (expression != nullptr && escapes(expression)) {
        for (const unsigned object : ofPointer(expression).objects) {
            changed = (object > lostObject && escaped_.insert(object).second) || changed;
        }
    }
    if (const clang::Expr* place = changedPlace(node); place != nullptr && followedVariable(place) != nullptr) {
        flow(followedVariable(place), ofPointer(expression));
    } else if (const clang::FunctionDecl* callee = calledDefinition(node)) {
        for (const clang::ParmVarDecl* parameter : callee->parameters()) {
            if (isFollowed(parameter)) {
                flow(parameter, ofPointer(cast<clang::CallExpr>(node)->getArg(parameter->getFunctionScopeIndex())));
            }
        }
    } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(node)) {
        if (function->getReturnType()->isPointerType() && exit->getRetValue() != nullptr) {
            flow(function, ofPointer(exit->getRetValue()));
        }
    } else if (const auto* statement = dyn_cast<clang::DeclStmt>(node)) {
        for (const clang::Decl* declaration : statement->decls()) {
            if (const auto* variable = dyn_cast<clang::VarDecl>(declaration); isFollowed(variable)) {
                flow(variable, variable->hasInit() ? ofPointer(variable->getInit()) : targetsAt(nullObject));
            }
        }
    }
    return changed;
}

bool PointsTo::isFollowed(const clang::VarDecl* variable) const {
    return code_.isPlainVariable(variable) && variable->getType()->isPointerType();
}

const clang::VarDecl* PointsTo::followedVariable(const clang::Expr* place) const {
    const clang::VarDecl* variable = isa<clang::DeclRefExpr>(place->IgnoreParens()) ? namedVariable(place) : nullptr;
    return isFollowed(variable) ? variable : nullptr;
}

bool PointsTo::escapes(const clang::Expr* pointer) const {
    const clang::Stmt* consumer = code_.parent(pointer);
    if (!pointer->getType()->isPointerType() || !pointer->isPRValue() || consumer == nullptr ||
        isa<clang::ImplicitValueInitExpr>(pointer)) {
        return false;
    }
    if (const auto* conversion = dyn_cast<clang::CastExpr>(consumer)) {
        return conversion->getCastKind() == clang::CK_PointerToIntegral;
    }
    if (const clang::Expr* place = changedPlace(consumer)) {
        return followedVariable(place) == nullptr;
    }
    if (const auto* statement = dyn_cast<clang::DeclStmt>(consumer)) {
        return std::ranges::any_of(statement->decls(), [&](const clang::Decl* declaration) {
            const auto* variable = dyn_cast<clang::VarDecl>(declaration);
            return variable != nullptr && variable->getInit() == pointer && !isFollowed(variable);
        });
    }
    if (const clang::FunctionDecl* callee = calledDefinition(consumer)) {
        return std::ranges::any_of(callee->parameters(), [&](const clang::ParmVarDecl* parameter) {
            return cast<clang::CallExpr>(consumer)->getArg(parameter->getFunctionScopeIndex()) == pointer &&
                   !isFollowed(parameter);
        });
    }
    return isa<clang::InitListExpr, clang::AsTypeExpr>(consumer);
}

Targets PointsTo::ofVariable(const clang::VarDecl* variable) const {
    const auto found = values_.find(variable);
    return found == values_.end() ? Targets{} : found->second;
}

Targets PointsTo::ofLost(AddressSpace space) const {
    Targets targets{.objects = {lostObject}, .alignment = 1, .moved = true};
    for (const unsigned object : escaped_) {
        if (objects_[object].space == space || space == AddressSpace::Generic) {
            targets.objects.insert(object);
        }
    }
    return targets;
}

Targets PointsTo::ofContents(const clang::Expr* place) const {
    const clang::VarDecl* variable = followedVariable(place);
    return variable != nullptr ? ofVariable(variable) : ofLost(pointeeSpace(place));
}

Targets PointsTo::indexed(const Targets& base, const clang::Expr* index, clang::QualType element) const {
    return base.movedBy(sizeOf(code_.context(), element) * (index == nullptr ? 1 : knownFactor(code_, index)));
}

Targets PointsTo::ofConversion(const clang::CastExpr* conversion) const {
    const clang::Expr* operand = conversion->getSubExpr();
    switch (conversion->getCastKind()) {
        case clang::CK_ArrayToPointerDecay: {
            const Targets targets = ofPlace(operand);
            // An array in a temporary, such as a returned struct, is no numbered object.
            const bool isKnown = !targets.objects.empty() || operand->isLValue();
            return isKnown ? targets : ofLost(pointeeSpace(conversion));
        }
        case clang::CK_LValueToRValue:
            return ofContents(operand);
        case clang::CK_NullToPointer:
            return targetsAt(nullObject);
        default:
            return operand->getType()->isPointerType() ? ofPointer(operand) : ofLost(pointeeSpace(conversion));
    }
}

Targets PointsTo::ofPointer(const clang::Expr* pointer) const {
    pointer = pointer->IgnoreParens();
    const clang::QualType element = pointer->getType()->getPointeeType();
    if (const auto* conversion = dyn_cast<clang::CastExpr>(pointer)) {
        return ofConversion(conversion);
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(pointer)) {
        return unary->getOpcode() == clang::UO_AddrOf ? ofPlace(unary->getSubExpr())
                                                      : indexed(ofContents(unary->getSubExpr()), nullptr, element);
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(pointer)) {
        if (binary->isCompoundAssignmentOp()) {
            return indexed(ofContents(binary->getLHS()), binary->getRHS(), element);
        }
        if (!binary->isAdditiveOp()) {
            return ofPointer(binary->getRHS());
        }
        return binary->getLHS()->getType()->isPointerType()
                   ? indexed(ofPointer(binary->getLHS()), binary->getRHS(), element)
                   : indexed(ofPointer(binary->getRHS()), binary->getLHS(), element);
    }
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(pointer)) {
        Targets targets = ofPointer(choice->getTrueExpr());
        targets.merge(ofPointer(choice->getFalseExpr()));
        return targets;
    }
    if (const clang::FunctionDecl* callee = calledDefinition(pointer)) {
        const auto found = values_.find(callee);
        return found == values_.end() ? Targets{} : found->second;
    }
    // The objects of other spaces stay, since a driver with one flat memory lets every pointer pass.
    if (builtinOf(pointer).kind == BuiltinKind::SpaceCast) {
        Targets targets = ofPointer(cast<clang::CallExpr>(pointer)->getArg(0));
        targets.objects.insert(nullObject);
        return targets;
    }
    return ofLost(pointeeSpace(pointer));
}

Targets PointsTo::ofPlace(const clang::Expr* place) const {
    place = place->IgnoreParens();
    if (const auto* member = dyn_cast<clang::MemberExpr>(place)) {
        return (member->isArrow() ? ofPointer(member->getBase()) : ofPlace(member->getBase()))
            .movedBy(fieldOffset(code_.context(), member));
    }
    if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(place)) {
        return swizzle->isArrow() ? ofPointer(swizzle->getBase()) : ofPlace(swizzle->getBase());
    }
    if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place)) {
        const clang::Expr* object = subscriptedObject(subscript);
        return indexed(object != nullptr ? ofPlace(object) : ofPointer(subscript->getBase()), subscript->getIdx(),
                       subscript->getType());
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(place);
        unary != nullptr && unary->getOpcode() == clang::UO_Deref) {
        return ofPointer(unary->getSubExpr());
    }
    return targetsAt(isa<clang::DeclRefExpr>(place) ? objects_.ofVariable(namedVariable(place))
                                                    : objects_.ofLiteral(place));
}

}  // namespace clcheck
