#include "compiler/analysis/loop_progress.hpp"

#include <algorithm>

#include "compiler/analysis/value_types.hpp"

namespace clcheck {
namespace {

/// A condition such as `i < n`, with the counter on either side.
struct CounterTest {
    const clang::VarDecl* counter;
    const clang::Expr* converted;  ///< The counter in the type of the comparison.
    const clang::Expr* bound;
    clang::BinaryOperatorKind operation;

    [[nodiscard]] bool wantsRise() const { return operation == clang::BO_LT || operation == clang::BO_LE; }
};

const clang::BinaryOperator* comparisonOf(const Loop& loop) {
    const auto* test =
        loop.condition == nullptr ? nullptr : dyn_cast<clang::BinaryOperator>(loop.condition->IgnoreParens());
    return test != nullptr && test->isRelationalOp() ? test : nullptr;
}

std::vector<const clang::Expr*> changesInLoop(const KernelCode& code, const Loop& loop,
                                              const clang::VarDecl* variable) {
    std::vector<const clang::Expr*> changes = code.facts(variable).changes;
    std::erase_if(changes, [&](const clang::Expr* change) {
        return !code.encloses(loop.condition, change) && !code.encloses(loop.step, change) &&
               !code.encloses(loop.body, change);
    });
    return changes;
}

bool mayChangeInLoop(const KernelCode& code, const Loop& loop, const clang::Expr* expression) {
    return anyNode(expression, [&](const clang::Stmt* node) {
        if (const auto* call = dyn_cast<clang::CallExpr>(node)) {
            return calledDefinition(call) != nullptr || !builtinOf(call).name.starts_with("get_");
        }
        const auto* value = dyn_cast<clang::Expr>(node);
        const clang::Expr* place = value == nullptr ? nullptr : loadedPlace(value);
        const clang::VarDecl* variable = place == nullptr ? nullptr : namedVariable(place);
        return changedPlace(node) != nullptr ||
               (place != nullptr && (!code.isPlainVariable(variable) || !changesInLoop(code, loop, variable).empty()));
    });
}

std::optional<CounterTest> counterTestOf(const KernelCode& code, const Loop& loop, const clang::BinaryOperator* test) {
    const bool isLeft = mayChangeInLoop(code, loop, test->getLHS());
    const clang::Expr* converted = isLeft ? test->getLHS() : test->getRHS();
    const clang::VarDecl* counter = namedVariable(converted);
    if (!converted->getType()->isIntegerType() || !code.isPlainVariable(counter)) {
        return std::nullopt;
    }
    return CounterTest{counter, converted, isLeft ? test->getRHS() : test->getLHS(),
                       isLeft ? test->getOpcode() : clang::BinaryOperator::reverseComparisonOp(test->getOpcode())};
}

bool holdsForAll(const CounterTest& test, const Interval& values, const Interval& bound) {
    const Wide margin = test.operation == clang::BO_LT || test.operation == clang::BO_GT ? 1 : 0;
    return test.wantsRise() ? values.high + margin <= bound.low : values.low - margin >= bound.high;
}

bool mayWrapBelowZero(const ValueRanges& ranges, const clang::Expr* bound) {
    const auto* difference = dyn_cast<clang::BinaryOperator>(bound->IgnoreParenImpCasts());
    return difference != nullptr && difference->getOpcode() == clang::BO_Sub &&
           difference->getType()->isUnsignedIntegerType() &&
           ranges.of(difference->getLHS()).low < ranges.of(difference->getRHS()).high;
}

/// Above 0 for a step that always raises its variable, below 0 for one that always lowers it.
int directionOf(const ValueRanges& ranges, const clang::Expr* step) {
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(step)) {
        return unary->isIncrementOp() ? 1 : -1;
    }
    const auto* change = dyn_cast<clang::CompoundAssignOperator>(step);
    if (change == nullptr || ranges.of(change->getRHS()).low <= 0) {
        return 0;
    }
    return change->getOpcode() == clang::BO_AddAssign ? 1 : (change->getOpcode() == clang::BO_SubAssign ? -1 : 0);
}

bool staysAtZero(const KernelCode& code, const ValueRanges& ranges, const CounterTest& test, const clang::Expr* step) {
    const auto* change = dyn_cast<clang::CompoundAssignOperator>(step);
    if (change == nullptr) {
        return false;
    }
    const bool shrinks = change->getOpcode() == clang::BO_DivAssign || change->getOpcode() == clang::BO_ShrAssign;
    const bool grows = change->getOpcode() == clang::BO_MulAssign || change->getOpcode() == clang::BO_ShlAssign;
    const bool startsAtZero = !isa<clang::ParmVarDecl>(test.counter) && test.counter->hasInit() &&
                              code.facts(test.counter).changes.size() == 1 &&
                              ranges.of(test.counter->getInit()).within({0, 0});
    return (grows && startsAtZero) ||
           (shrinks && !test.wantsRise() && holdsForAll(test, {0, 0}, ranges.of(test.bound)));
}

}  // namespace

bool isCounted(const KernelCode& code, const Loop& loop) {
    const clang::BinaryOperator* test = comparisonOf(loop);
    return loop.step != nullptr && test != nullptr && code.isPlainVariable(namedVariable(test->getLHS()));
}

std::optional<std::string> whyLoopMayNotEnd(const KernelCode& code, const ValueRanges& ranges, const Loop& loop) {
    const clang::BinaryOperator* comparison = comparisonOf(loop);
    if (comparison == nullptr || constantInteger(code.context(), comparison)) {
        return std::nullopt;
    }
    if (!mayChangeInLoop(code, loop, comparison)) {
        return "nothing in this loop changes its condition";
    }
    const auto test = counterTestOf(code, loop, comparison);
    if (!test || mayChangeInLoop(code, loop, test->bound)) {
        return std::nullopt;
    }
    const std::string name = test->counter->getNameAsString();
    const Interval values = ranges.ofType(test->counter->getType());
    if (values.within(ranges.ofType(test->converted->getType())) &&
        holdsForAll(*test, values, ranges.of(test->bound))) {
        return fmt::format("this condition holds for every `{}`, which is the type of `{}`",
                           spellingOf(code.context(), test->counter->getType()), name);
    }
    if (const auto steps = changesInLoop(code, loop, test->counter); steps.size() == 1) {
        if (staysAtZero(code, ranges, *test, steps.front())) {
            return fmt::format("once `{}` is 0, this loop's step leaves it at 0", name);
        }
        // Counting an unsigned value down until it wraps past the bound is an idiom.
        if (test->converted->getType()->isSignedIntegerType() &&
            directionOf(ranges, steps.front()) == (test->wantsRise() ? -1 : 1)) {
            return fmt::format("`{}` moves away from this bound", name);
        }
    }
    if (test->wantsRise() && mayWrapBelowZero(ranges, test->bound)) {
        return "this bound is unsigned, so it is huge if the subtraction goes below 0";
    }
    return std::nullopt;
}

}  // namespace clcheck
