#include "compiler/analysis/kernel_weight.hpp"

#include <algorithm>

namespace clcheck {
namespace {

// A guess: the bounds of most loops are not known before the launch.
constexpr double roundsOfLoop = 32;
constexpr double mostWeight = 1e15;

/// In accesses.
double checksOf(const clang::Stmt* node) {
    const BuiltinKind builtin = builtinOf(node).kind;
    if (isa<clang::ArraySubscriptExpr>(node) || dereferencedPointer(node) != nullptr ||
        (builtin != BuiltinKind::None && builtin != BuiltinKind::Pure)) {
        return 1;
    }
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    const bool mayFail = binary != nullptr && binary->getType()->hasSignedIntegerRepresentation() &&
                         (binary->isAdditiveOp() || binary->isMultiplicativeOp() || binary->isCompoundAssignmentOp());
    return mayFail ? 0.5 : 0;
}

}  // namespace

KernelWeight KernelScales::weigh(const clang::FunctionDecl* function) {
    // The entry comes first, so that recursion ends.
    if (known_.try_emplace(function).second) {
        known_[function] = weigh(function->getBody());
    }
    return known_[function];
}

KernelWeight KernelScales::weigh(const clang::Stmt* node) {
    const clang::FunctionDecl* callee = calledDefinition(node);
    KernelWeight weight = callee != nullptr ? weigh(callee) : KernelWeight{checksOf(node), checksOf(node)};
    for (const clang::Stmt* child : evaluatedChildren(node)) {
        const KernelWeight part = weigh(child);
        weight.checks += part.checks;
        weight.steps += part.steps;
    }
    weight.checks = std::min(weight.checks, mostWeight);
    weight.steps = std::min(asLoop(node) ? (weight.steps + 1) * roundsOfLoop : weight.steps, mostWeight);
    return weight;
}

}  // namespace clcheck
