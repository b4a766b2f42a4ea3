#include "compiler/analysis/rising_loop.hpp"

namespace clcheck {

std::optional<RisingLoop> asRisingLoop(const KernelCode& code, const clang::Stmt* node) {
    const auto* loop = dyn_cast<clang::ForStmt>(node);
    if (loop == nullptr || loop->getCond() == nullptr || loop->getInc() == nullptr || code.hasGoto()) {
        return std::nullopt;
    }
    const auto* test = dyn_cast<clang::BinaryOperator>(loop->getCond()->IgnoreParens());
    if (test == nullptr || (test->getOpcode() != clang::BO_LT && test->getOpcode() != clang::BO_LE) ||
        !test->getLHS()->getType()->isIntegerType()) {
        return std::nullopt;
    }
    const clang::VarDecl* counter = namedVariable(test->getLHS());
    if (!code.isPlainVariable(counter) || !counter->hasInit()) {
        return std::nullopt;
    }
    const VariableFacts& facts = code.facts(counter);
    const clang::Expr* step = loop->getInc()->IgnoreParens();
    if (facts.declaration != loop->getInit() || facts.mayLackInitializer || facts.changes != std::vector{step}) {
        return std::nullopt;
    }
    const auto* unary = dyn_cast<clang::UnaryOperator>(step);
    const auto* sum = dyn_cast<clang::CompoundAssignOperator>(step);
    const bool adds =
        sum != nullptr && sum->getOpcode() == clang::BO_AddAssign && sum->getRHS()->getType()->isIntegerType();
    if (!adds && (unary == nullptr || !unary->isIncrementOp())) {
        return std::nullopt;
    }
    return RisingLoop{counter, test, step, adds ? sum->getRHS() : nullptr, loop->getBody()};
}

}  // namespace clcheck
