#include "compiler/analysis/written_address.hpp"

namespace clcheck {
namespace {

/// Through casts, and through variables and parameters that only ever have one expression's value.
const clang::Expr* soleValueOf(const KernelCode& code, const clang::Expr* value) {
    value = value->IgnoreParenCasts();
    const clang::VarDecl* variable = namedVariable(value);
    if (!code.isFixed(variable) || code.isKernelParameter(variable) || initializerNamesItself(variable)) {
        return value;
    }
    if (const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable)) {
        const auto arguments = code.argumentsFor(parameter);
        return arguments.size() == 1 ? soleValueOf(code, arguments.front()) : value;
    }
    return variable->hasInit() ? soleValueOf(code, variable->getInit()) : value;
}

/// A chain of variables that each use the one before twice would take exponential time.
constexpr int deepestSum = 8;

void addIndex(const KernelPlan& plan, const clang::Expr* index, std::int64_t scale, WrittenAddress& address,
              int depth = 0) {
    index = soleValueOf(plan.code, index);
    const auto* sum = dyn_cast<clang::BinaryOperator>(index);
    const auto constant = constantInteger(plan.code.context(), index);
    if (constant && constant->isIntN(32)) {
        address.bytes += constant->getExtValue() * scale;
    } else if (sum != nullptr && sum->isAdditiveOp() && depth < deepestSum) {
        addIndex(plan, sum->getLHS(), scale, address, depth + 1);
        addIndex(plan, sum->getRHS(), sum->getOpcode() == clang::BO_Add ? scale : -scale, address, depth + 1);
    } else {
        address.terms.insert(fmt::format("{} * {}", scale, plan.tree.text(index)));
    }
}

std::optional<WrittenAddress> movedPointer(const KernelPlan& plan, const clang::Expr* pointer, const clang::Expr* index,
                                           std::int64_t sign) {
    auto address = addressInPointer(plan, pointer);
    if (address) {
        addIndex(plan, index, sign * static_cast<std::int64_t>(address->size), *address);
    }
    return address;
}

}  // namespace

std::optional<WrittenAddress> addressOfPlace(const KernelPlan& plan, const clang::Expr* place) {
    place = place->IgnoreParens();
    std::optional<WrittenAddress> address;
    const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place);
    if (isa<clang::DeclRefExpr>(place)) {
        address = WrittenAddress{.base = namedVariable(place)};
    } else if (subscript != nullptr && subscript->getBase()->getType()->isPointerType()) {
        address = movedPointer(plan, subscript->getBase(), subscript->getIdx(), 1);
    } else if (const auto* member = dyn_cast<clang::MemberExpr>(place)) {
        address =
            member->isArrow() ? addressInPointer(plan, member->getBase()) : addressOfPlace(plan, member->getBase());
        if (address) {
            address->bytes += static_cast<std::int64_t>(fieldOffset(plan.code.context(), member));
        }
    } else if (isa<clang::UnaryOperator>(place) && dereferencedPointer(place) != nullptr) {
        address = addressInPointer(plan, dereferencedPointer(place));
    }
    if (address) {
        address->size = sizeOf(plan.code.context(), place->getType());
    }
    return address;
}

std::optional<WrittenAddress> addressInPointer(const KernelPlan& plan, const clang::Expr* pointer) {
    const clang::Expr* value = soleValueOf(plan.code, pointer);
    std::optional<WrittenAddress> address;
    const auto* unary = dyn_cast<clang::UnaryOperator>(value);
    const auto* sum = dyn_cast<clang::BinaryOperator>(value);
    if (value->getType()->isArrayType()) {
        address = addressOfPlace(plan, value);
    } else if (!value->getType()->isPointerType()) {
        return std::nullopt;
    } else if (isa<clang::DeclRefExpr>(value)) {
        address = WrittenAddress{.base = namedVariable(value)};
    } else if (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf) {
        address = addressOfPlace(plan, unary->getSubExpr());
    } else if (sum != nullptr && sum->isAdditiveOp() && sum->getLHS()->getType()->isPointerType()) {
        address = movedPointer(plan, sum->getLHS(), sum->getRHS(), sum->getOpcode() == clang::BO_Add ? 1 : -1);
    }
    if (address) {
        address->size = sizeOf(plan.code.context(), pointer->getType()->getPointeeType());
    }
    return address;
}

bool areOtherElements(const std::optional<WrittenAddress>& one, const std::optional<WrittenAddress>& other) {
    return one && other && one->base == other->base && one->size == other->size && one != other;
}

}  // namespace clcheck
