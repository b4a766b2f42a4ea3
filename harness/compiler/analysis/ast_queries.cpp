#include "compiler/analysis/ast_queries.hpp"

#include <algorithm>

namespace clcheck {

std::vector<const clang::Stmt*> evaluatedChildren(const clang::Stmt* node) {
    std::vector<const clang::Stmt*> children;
    if (const auto* selection = dyn_cast<clang::GenericSelectionExpr>(node)) {
        children.push_back(selection->getResultExpr());
    } else if (!isa<clang::UnaryExprOrTypeTraitExpr>(node)) {
        for (const clang::Stmt* child : node->children()) {
            if (child != nullptr) {
                children.push_back(child);
            }
        }
    }
    return children;
}

void forEachNode(const clang::Stmt* root, const std::function<void(const clang::Stmt*)>& visit) {
    anyNode(root, [&](const clang::Stmt* node) {
        visit(node);
        return false;
    });
}

bool anyNode(const clang::Stmt* root, const std::function<bool(const clang::Stmt*)>& matches) {
    if (root == nullptr) {
        return false;
    }
    return matches(root) ||
           std::ranges::any_of(evaluatedChildren(root), [&](const auto* child) { return anyNode(child, matches); });
}

const clang::VarDecl* namedVariable(const clang::Expr* expression) {
    const auto* name = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
    return name == nullptr ? nullptr : dyn_cast<clang::VarDecl>(name->getDecl());
}

std::vector<const clang::VarDecl*> declaredVariables(const clang::Stmt* node) {
    std::vector<const clang::VarDecl*> variables;
    if (const auto* statement = dyn_cast_or_null<clang::DeclStmt>(node)) {
        for (const clang::Decl* declaration : statement->decls()) {
            if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) {
                variables.push_back(variable);
            }
        }
    }
    return variables;
}

bool initializerNamesItself(const clang::VarDecl* variable) {
    return variable->hasInit() && !isa<clang::InitListExpr>(variable->getInit()) &&
           anyNode(variable->getInit(), [&](const clang::Stmt* node) {
               return isa<clang::DeclRefExpr>(node) && namedVariable(cast<clang::Expr>(node)) == variable;
           });
}

const clang::VarDecl* rootVariable(const clang::Expr* place) {
    if (const clang::Expr* outer = enclosingPlace(place->IgnoreParens())) {
        return rootVariable(outer);
    }
    return isa<clang::DeclRefExpr>(place->IgnoreParens()) ? namedVariable(place) : nullptr;
}

const clang::Expr* enclosingPlace(const clang::Expr* place) {
    const clang::Expr* outer = nullptr;
    if (const auto* member = dyn_cast<clang::MemberExpr>(place)) {
        outer = member->isArrow() ? nullptr : member->getBase();
    } else if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(place)) {
        outer = swizzle->isArrow() ? nullptr : swizzle->getBase();
    } else if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place)) {
        outer = subscriptedObject(subscript);
    }
    return outer == nullptr ? nullptr : outer->IgnoreParens();
}

const clang::Expr* dereferencedPointer(const clang::Stmt* node) {
    if (const auto* member = dyn_cast<clang::MemberExpr>(node)) {
        return member->isArrow() ? member->getBase() : nullptr;
    }
    if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(node)) {
        return swizzle->isArrow() ? swizzle->getBase() : nullptr;
    }
    if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(node)) {
        return subscriptedObject(subscript) == nullptr ? subscript->getBase() : nullptr;
    }
    const auto* unary = dyn_cast<clang::UnaryOperator>(node);
    return unary != nullptr && unary->getOpcode() == clang::UO_Deref ? unary->getSubExpr() : nullptr;
}

const clang::Expr* readPlace(const clang::Stmt* node) {
    if (const auto* bits = dyn_cast<clang::AsTypeExpr>(node)) {
        return bits->getSrcExpr()->isGLValue() ? bits->getSrcExpr()->IgnoreParens() : nullptr;
    }
    return isa<clang::ImplicitCastExpr>(node) ? loadedPlace(cast<clang::Expr>(node)) : nullptr;
}

const clang::Expr* changedPlace(const clang::Stmt* node) {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(node); binary != nullptr && binary->isAssignmentOp()) {
        return binary->getLHS()->IgnoreParens();
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(node); unary != nullptr && unary->isIncrementDecrementOp()) {
        return unary->getSubExpr()->IgnoreParens();
    }
    return nullptr;
}

const clang::Expr* loadedPlace(const clang::Expr* expression) {
    const auto* conversion = dyn_cast<clang::ImplicitCastExpr>(expression->IgnoreParens());
    if (conversion == nullptr || conversion->getCastKind() != clang::CK_LValueToRValue) {
        return nullptr;
    }
    return conversion->getSubExpr()->IgnoreParens();
}

const clang::Expr* subscriptedObject(const clang::ArraySubscriptExpr* subscript) {
    if (subscript->getLHS()->getType()->isVectorType()) {
        return subscript->getLHS();
    }
    const auto* decay = dyn_cast<clang::ImplicitCastExpr>(subscript->getBase()->IgnoreParens());
    return decay != nullptr && decay->getCastKind() == clang::CK_ArrayToPointerDecay ? decay->getSubExpr() : nullptr;
}

const clang::FunctionDecl* calledDefinition(const clang::Stmt* node) {
    const auto* call = dyn_cast<clang::CallExpr>(node);
    return call == nullptr || call->getDirectCallee() == nullptr ? nullptr : call->getDirectCallee()->getDefinition();
}

const clang::Expr* decidingChild(const clang::Stmt* node) {
    if (const auto* branch = dyn_cast<clang::IfStmt>(node)) {
        return branch->getCond();
    }
    if (const auto* selection = dyn_cast<clang::SwitchStmt>(node)) {
        return selection->getCond();
    }
    if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(node)) {
        return choice->getCond();
    }
    const auto* logical = dyn_cast<clang::BinaryOperator>(node);
    return logical != nullptr && logical->isLogicalOp() ? logical->getLHS() : nullptr;
}

std::optional<Loop> asLoop(const clang::Stmt* node) {
    if (const auto* loop = dyn_cast<clang::ForStmt>(node)) {
        return Loop{loop->getInit(), loop->getCond(), loop->getInc(), loop->getBody()};
    }
    if (const auto* loop = dyn_cast<clang::WhileStmt>(node)) {
        return Loop{.condition = loop->getCond(), .body = loop->getBody()};
    }
    if (const auto* loop = dyn_cast<clang::DoStmt>(node)) {
        return Loop{.condition = loop->getCond(), .body = loop->getBody()};
    }
    return std::nullopt;
}

AddressSpace spaceOf(clang::QualType type) {
    while (type.getAddressSpace() == clang::LangAS::Default && type->isArrayType()) {
        type = type->getAsArrayTypeUnsafe()->getElementType();
    }
    switch (type.getAddressSpace()) {
        case clang::LangAS::opencl_global:
            return AddressSpace::Global;
        case clang::LangAS::opencl_constant:
            return AddressSpace::Constant;
        case clang::LangAS::opencl_local:
            return AddressSpace::Local;
        case clang::LangAS::opencl_generic:
            return AddressSpace::Generic;
        default:
            return AddressSpace::Private;
    }
}

std::string_view nameOf(AddressSpace space) {
    constexpr std::array<std::string_view, 5> names{"private", "global", "constant", "local", "generic"};
    return names[static_cast<std::size_t>(space)];
}

std::optional<ElementType> elementTypeOf(const clang::ASTContext& context, clang::QualType type) {
    unsigned lanes = 1;
    if (const auto* vector = type->getAs<clang::VectorType>()) {
        lanes = vector->getNumElements();
        type = vector->getElementType();
    }
    if (type->isBooleanType() || (!type->isIntegerType() && !type->isRealFloatingType())) {
        return std::nullopt;
    }
    for (int index = 0; index <= static_cast<int>(Scalar::Double); ++index) {
        const auto scalar = static_cast<Scalar>(index);
        if (sizeOf(scalar) == sizeOf(context, type) && isFloating(scalar) == type->isRealFloatingType() &&
            isSignedInteger(scalar) == type->isSignedIntegerOrEnumerationType()) {
            return ElementType{scalar, lanes};
        }
    }
    return std::nullopt;
}

std::uint64_t sizeOf(const clang::ASTContext& context, clang::QualType type) {
    if (type->isIncompleteType()) {
        return type->isVoidType() ? 1 : 0;
    }
    return static_cast<std::uint64_t>(context.getTypeSizeInChars(type).getQuantity());
}

std::uint64_t fieldOffset(const clang::ASTContext& context, const clang::MemberExpr* member) {
    return context.getFieldOffset(member->getMemberDecl()) / 8;
}

bool holdsPointer(clang::QualType type) {
    const clang::Type* element = type->getBaseElementTypeUnsafe();
    const clang::RecordDecl* record = element->getAsRecordDecl();
    return element->isPointerType() ||
           (record != nullptr && std::any_of(record->field_begin(), record->field_end(),
                                             [](const auto* field) { return holdsPointer(field->getType()); }));
}

std::vector<unsigned> lanesOf(const clang::ExtVectorElementExpr* swizzle) {
    llvm::SmallVector<std::uint32_t, 16> lanes;
    swizzle->getEncodedElementAccess(lanes);
    return {lanes.begin(), lanes.end()};
}

std::optional<llvm::APSInt> constantInteger(const clang::ASTContext& context, const clang::Expr* expression) {
    clang::Expr::EvalResult result;
    if (!expression->getType()->isIntegerType() || !expression->EvaluateAsInt(result, context)) {
        return std::nullopt;
    }
    return result.Val.getInt();
}

}  // namespace clcheck
