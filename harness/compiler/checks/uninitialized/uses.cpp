#include "compiler/checks/uninitialized/uses.hpp"

namespace clcheck {
namespace {

bool isSame(const clang::Expr* operand, const clang::Expr* value) {
    return operand != nullptr && operand->IgnoreParens() == value;
}

const clang::Expr* conditionOf(const clang::Stmt* node) {
    if (const auto loop = asLoop(node)) {
        return loop->condition;
    }
    if (const auto* choice = dyn_cast<clang::BinaryConditionalOperator>(node)) {
        return choice->getCommon();
    }
    const clang::Expr* condition = decidingChild(node);
    return condition != nullptr && condition->getType()->isScalarType() ? condition : nullptr;
}

bool isAddressArgument(const clang::CallExpr* call, const clang::Expr* value) {
    switch (builtinOf(call).kind) {
        case BuiltinKind::VectorLoad:
        case BuiltinKind::AsyncCopy:
        case BuiltinKind::ImageRead:
            return true;
        case BuiltinKind::VectorStore:
            return !isSame(call->getArg(0), value);
        case BuiltinKind::ImageWrite:
            return isSame(call->getArg(1), value);
        case BuiltinKind::Atomic:
        case BuiltinKind::BlockRead:
        case BuiltinKind::BlockWrite:
        case BuiltinKind::SecondResult:
            return value->getType()->isPointerType();
        default:
            return false;
    }
}

/// Correct code divides float vectors of which it has set, and will use, only some lanes.
bool isDivisor(const clang::BinaryOperator* binary, const clang::Expr* value) {
    const auto operation = binary->isCompoundAssignmentOp()
                               ? clang::BinaryOperator::getOpForCompoundAssignment(binary->getOpcode())
                               : binary->getOpcode();
    return (operation == clang::BO_Div || operation == clang::BO_Rem) && isSame(binary->getRHS(), value) &&
           (value->getType()->isScalarType() || value->getType()->hasIntegerRepresentation());
}

}  // namespace

std::optional<std::string> decisionMadeBy(const KernelCode& code, const clang::Expr* value) {
    const clang::Stmt* consumer = code.user(value);
    if (consumer == nullptr) {
        return std::nullopt;
    }
    if (isSame(conditionOf(consumer), value)) {
        return "it decides this branch";
    }
    const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(consumer);
    const auto* call = dyn_cast<clang::CallExpr>(consumer);
    if (isSame(dereferencedPointer(consumer), value) || (subscript != nullptr && isSame(subscript->getIdx(), value)) ||
        (call != nullptr && isAddressArgument(call, value))) {
        return "it decides this address";
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(consumer); binary != nullptr && isDivisor(binary, value)) {
        return "it decides this divisor";
    }
    return builtinOf(consumer).kind == BuiltinKind::Printf ? std::optional("it is printed here") : std::nullopt;
}

bool isOnlyMoved(const KernelCode& code, const clang::Expr* value) {
    const clang::Stmt* consumer = value == nullptr ? nullptr : code.user(value);
    if (consumer == nullptr) {
        return false;
    }
    const auto* binary = dyn_cast<clang::BinaryOperator>(consumer);
    return isa<clang::DeclStmt, clang::ReturnStmt>(consumer) || calledDefinition(consumer) != nullptr ||
           builtinOf(consumer).kind == BuiltinKind::VectorStore ||
           (binary != nullptr && binary->getOpcode() == clang::BO_Assign);
}

}  // namespace clcheck
