#include "compiler/analysis/operand_effect.hpp"

#include <bit>

namespace clcheck {
namespace {

clang::BinaryOperatorKind operationOf(const clang::BinaryOperator* binary) {
    return binary->isCompoundAssignmentOp() ? clang::BinaryOperator::getOpForCompoundAssignment(binary->getOpcode())
                                            : binary->getOpcode();
}

/// The bits that it can have set, where they are fewer than those of an `int`.
std::optional<std::uint32_t> possibleBits(const KernelPlan& plan, const clang::Stmt* operand) {
    const auto* value = cast<clang::Expr>(operand);
    if (value->IgnoreParenImpCasts()->getType()->isBooleanType() ||
        (value->getType()->isScalarType() && value->isKnownToHaveBooleanValue())) {
        return 1;
    }
    if (!value->getType()->isIntegerType() || value->isGLValue()) {
        return std::nullopt;
    }
    const auto range = plan.ranges.of(value);
    if (range.low < 0 || range.high >= INT32_MAX) {
        return std::nullopt;
    }
    return std::bit_ceil(static_cast<std::uint32_t>(range.high) + 1) - 1;
}

std::optional<Mask> maskInOperator(const KernelPlan& plan, const clang::BinaryOperator* binary,
                                   const clang::Stmt* operand) {
    const clang::Expr* other = operand == binary->getLHS() ? binary->getRHS() : binary->getLHS();
    switch (operationOf(binary)) {
        case clang::BO_Mul:
        case clang::BO_LAnd:
            return Mask{other, "{} == 0"};
        case clang::BO_LOr:
            return Mask{other, "{} != 0"};
        case clang::BO_And:
        case clang::BO_Or: {
            const bool sets = operationOf(binary) == clang::BO_Or;
            const auto bits = possibleBits(plan, operand);
            return bits ? Mask{other, fmt::format("({{}} & {}) == {}", *bits, sets ? *bits : 0)}
                        : Mask{other, sets ? "{} == -1" : "{} == 0"};
        }
        default:
            return std::nullopt;
    }
}

OperandEffect effectInOperator(const KernelPlan& plan, const clang::BinaryOperator* binary,
                               const clang::Stmt* operand) {
    const bool isLeft = operand == binary->getLHS();
    switch (operationOf(binary)) {
        case clang::BO_Assign:
        case clang::BO_Add:
        case clang::BO_Sub:
        case clang::BO_Mul:
        case clang::BO_Xor:
            return OperandEffect::Kept;
        case clang::BO_LAnd:
        case clang::BO_LOr:
            if (isLeft && !isSafeToEvaluate(plan.code, binary->getRHS())) {
                return OperandEffect::Unknown;
            }
            [[fallthrough]];
        case clang::BO_And:
        case clang::BO_Or:
            return possibleBits(plan, operand) == 1U ? OperandEffect::Kept : OperandEffect::Narrowed;
        case clang::BO_Div:
        case clang::BO_Shl:
        case clang::BO_Shr:
            return isLeft ? OperandEffect::Narrowed : OperandEffect::Unknown;
        case clang::BO_Rem:
            return OperandEffect::Unknown;
        default:
            return OperandEffect::Narrowed;
    }
}

OperandEffect effectInCall(const KernelPlan& plan, const clang::CallExpr* call, const clang::Stmt* operand) {
    const std::string name = builtinOf(call).name;
    const bool isSummand = (name == "fma" || name == "mad" || name == "mad24") && operand == call->getArg(2);
    if (isSummand || (name != "bitselect" && maskOver(plan, call, operand))) {
        return OperandEffect::Kept;
    }
    return call->getNumArgs() == 1 || maskOver(plan, call, operand) ? OperandEffect::Narrowed : OperandEffect::Unknown;
}

}  // namespace

std::optional<Mask> maskOver(const KernelPlan& plan, const clang::Expr* consumer, const clang::Stmt* operand) {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(consumer)) {
        return maskInOperator(plan, binary, operand);
    }
    const std::string name = builtinOf(consumer).name;
    const auto* call = dyn_cast<clang::CallExpr>(consumer);
    if (call == nullptr || call->getNumArgs() < 2 || (operand != call->getArg(0) && operand != call->getArg(1))) {
        const auto* choice = dyn_cast<clang::ConditionalOperator>(consumer);
        const bool isEager = choice != nullptr && choice->getCond()->getType()->isVectorType();
        return isEager ? std::optional(Mask{choice->getCond()}) : std::nullopt;
    }
    const bool isFirst = operand == call->getArg(0);
    const std::map<std::string_view, const char*> droppingFirst{
        {"select", "{} != 0"}, {"bitselect", "{} == -1"}, {"mix", "{} == 1"}};
    if (const auto found = droppingFirst.find(name); found != droppingFirst.end()) {
        return Mask{call->getArg(2), isFirst ? found->second : "{} == 0"};
    }
    const bool multiplies = name == "fma" || name == "mad" || name == "mul24" || name == "mad24";
    return multiplies ? std::optional(Mask{call->getArg(isFirst ? 1 : 0), "{} == 0"}) : std::nullopt;
}

OperandEffect effectOf(const KernelPlan& plan, const clang::Expr* consumer, const clang::Stmt* operand) {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(consumer)) {
        return effectInOperator(plan, binary, operand);
    }
    if (const auto* call = dyn_cast<clang::CallExpr>(consumer)) {
        return effectInCall(plan, call, operand);
    }
    if (operand == decidingChild(consumer)) {
        // Both arms may have one value.
        return OperandEffect::Unknown;
    }
    const auto* unary = dyn_cast<clang::UnaryOperator>(consumer);
    const clang::ASTContext& context = plan.code.context();
    const clang::QualType from = cast<clang::Expr>(operand)->getType();
    const clang::QualType to = consumer->getType();
    const bool narrows = isa<clang::InitListExpr>(consumer) || to->isBooleanType() ||
                         sizeOf(context, to) < sizeOf(context, from) ||
                         (isa<clang::CastExpr>(consumer) && from->isFloatingType() && to->isIntegerType()) ||
                         (unary != nullptr && unary->getOpcode() == clang::UO_LNot);
    return narrows && (to->isVectorType() || possibleBits(plan, operand) != 1U) ? OperandEffect::Narrowed
                                                                                : OperandEffect::Kept;
}

bool isSafeToEvaluate(const KernelCode& code, const clang::Expr* value) {
    return !anyNode(value, [&](const clang::Stmt* node) {
        if (const clang::Expr* place = readPlace(node)) {
            return !isa<clang::DeclRefExpr>(place) || !code.isPlainVariable(namedVariable(place));
        }
        if (const auto* call = dyn_cast<clang::CallExpr>(node)) {
            const Builtin builtin = builtinOf(call);
            return builtin.kind != BuiltinKind::Pure || !builtin.name.starts_with("get_");
        }
        const auto* binary = dyn_cast<clang::BinaryOperator>(node);
        const bool divides =
            binary != nullptr && (binary->getOpcode() == clang::BO_Div || binary->getOpcode() == clang::BO_Rem);
        const auto* part = dyn_cast<clang::Expr>(node);
        return part == nullptr || changedPlace(node) != nullptr || dereferencedPointer(node) != nullptr ||
               (divides && !constantInteger(code.context(), binary->getRHS()));
    });
}

}  // namespace clcheck
