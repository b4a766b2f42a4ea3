#include "compiler/analysis/value_ranges.hpp"

#include <algorithm>

#include "compiler/analysis/rising_loop.hpp"

namespace clcheck {
namespace {

constexpr Wide largestGroup = 1 << 16;
// Each use of a variable looks at all of its changes.
constexpr std::size_t mostChangesOfTally = 4;

}  // namespace

Interval exactResult(clang::BinaryOperatorKind operation, const Interval& left, const Interval& right, unsigned bits) {
    const Interval count = right.within({0, bits - 1}) ? right : Interval{0, bits - 1};
    switch (operation) {
        case clang::BO_Add:
            return left + right;
        case clang::BO_Sub:
            return left - right;
        case clang::BO_Mul:
            return productOf(left, right);
        case clang::BO_Div:
            return quotientOf(left, right);
        case clang::BO_Rem:
            return remainderOf(left, right);
        case clang::BO_Shl:
            return productOf(left, {Wide{1} << count.low, Wide{1} << count.high});
        case clang::BO_Shr:
            return overCorners(left, count, [](Wide value, Wide shift) { return value >> shift; });
        case clang::BO_And:
        case clang::BO_Or:
        case clang::BO_Xor:
            return bitwiseResultOf(left, right, operation == clang::BO_And);
        default:
            return anything;
    }
}

Interval ValueRanges::ofType(clang::QualType type) const {
    if (type->isBooleanType()) {
        return {0, 1};
    }
    const auto element = elementTypeOf(code_.context(), type);
    return element && !isFloating(element->scalar) ? intervalOf(element->scalar) : anything;
}

Interval ValueRanges::of(const clang::Expr* expression) const {
    expression = expression->IgnoreParens();
    const Interval whole = ofType(expression->getType());
    // The entry also ends the recursion when a variable is initialised from itself.
    const auto [entry, isNew] = known_.try_emplace(expression, whole);
    if (!isNew || !expression->getType()->hasIntegerRepresentation()) {
        return entry->second;
    }
    const Interval exact = unfitted(expression);
    return known_[expression] = exact.within(whole) ? exact : whole;
}

Interval ValueRanges::unfitted(const clang::Expr* expression) const {
    // Clang would walk down a long chain for each of its links.
    const auto* link = dyn_cast<clang::BinaryOperator>(expression);
    const bool isVariable = link != nullptr && link->getLHS()->getType()->isIntegerType() && !link->isCommaOp() &&
                            of(link->getLHS()).low != of(link->getLHS()).high;
    if (const auto constant = isVariable ? std::nullopt : constantInteger(code_.context(), expression)) {
        const Wide value = constant->isSigned() ? Wide{constant->getSExtValue()} : Wide{constant->getZExtValue()};
        return {value, value};
    }
    if (!launch_.elidesChecks()) {
        return anything;
    }
    if (const auto* conversion = dyn_cast<clang::CastExpr>(expression)) {
        const bool keepsValue =
            conversion->getCastKind() != clang::CK_BitCast && !expression->getType()->isBooleanType();
        const bool isVectorTruth =
            expression->getType()->isVectorType() && conversion->getSubExpr()->getType()->isBooleanType();
        return keepsValue && !isVectorTruth && conversion->getCastKind() != clang::CK_BooleanToSignedIntegral
                   ? of(conversion->getSubExpr())
                   : anything;
    }
    if (isa<clang::DeclRefExpr>(expression)) {
        return ofVariable(namedVariable(expression), expression);
    }
    if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(expression)) {
        return of(swizzle->getBase());
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(expression)) {
        if (binary->isComparisonOp() || binary->isLogicalOp()) {
            return expression->getType()->isVectorType() ? Interval{-1, 0} : Interval{0, 1};
        }
        if (binary->isCommaOp() || binary->getOpcode() == clang::BO_Assign) {
            return of(binary->getRHS());
        }
        const auto element = elementTypeOf(code_.context(), binary->getType());
        return exactResult(binary->getOpcode(), of(binary->getLHS()), of(binary->getRHS()),
                           element ? static_cast<unsigned>(8 * sizeOf(element->scalar)) : 64);
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression)) {
        const Interval operand = of(unary->getSubExpr());
        if (unary->getOpcode() == clang::UO_LNot) {
            return expression->getType()->isVectorType() ? Interval{-1, 0} : Interval{0, 1};
        }
        return unary->getOpcode() == clang::UO_Minus ? Interval{-operand.high, -operand.low} : anything;
    }
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(expression)) {
        return of(choice->getTrueExpr()).hull(of(choice->getFalseExpr()));
    }
    const auto* call = dyn_cast<clang::CallExpr>(expression);
    return call != nullptr ? ofCall(call) : anything;
}

Interval ValueRanges::ofVariable(const clang::VarDecl* variable, const clang::Expr* use) const {
    // A jump can pass over an initialiser, or into a loop.
    if (!code_.isPlainVariable(variable) || (code_.hasGoto() && !isa<clang::ParmVarDecl>(variable))) {
        return anything;
    }
    if (!code_.isFixed(variable)) {
        const clang::Stmt* scope = code_.parent(code_.facts(variable).declaration);
        return isa_and_nonnull<clang::CompoundStmt>(scope) ? ofTally(variable) : ofLoopCounter(variable, use);
    }
    const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable);
    if (parameter == nullptr) {
        return of(variable->getInit());
    }
    if (code_.isKernelParameter(parameter)) {
        const unsigned index = parameter->getFunctionScopeIndex();
        const std::uint64_t limit = index < launch_.arguments.size() ? launch_.arguments[index].valueLimit : noLimit;
        return limit == noLimit ? anything : Interval{0, limit};
    }
    Interval passed{unbounded, -unbounded};
    for (const clang::Expr* argument : code_.argumentsFor(parameter)) {
        passed = passed.hull(of(argument));
    }
    return passed;
}

/// Knows `for (int i = a; i < b; i += c)` and its mirror image, for uses after the condition has held.
Interval ValueRanges::ofLoopCounter(const clang::VarDecl* variable, const clang::Expr* use) const {
    const VariableFacts& facts = code_.facts(variable);
    const auto* loop = dyn_cast_or_null<clang::ForStmt>(code_.parent(facts.declaration));
    if (loop == nullptr || loop->getInit() != facts.declaration || !variable->hasInit() || facts.changes.size() != 1 ||
        loop->getCond() == nullptr || !code_.encloses(loop->getInc(), facts.changes.front()) ||
        !(code_.encloses(loop->getBody(), use) || use == changedPlace(facts.changes.front()))) {
        return anything;
    }
    const auto* test = dyn_cast<clang::BinaryOperator>(loop->getCond()->IgnoreParens());
    const Interval whole = ofType(variable->getType());
    if (test == nullptr || !test->isRelationalOp() || namedVariable(test->getLHS()) != variable ||
        !whole.within(ofType(test->getLHS()->getType())) || !test->getRHS()->getType()->isIntegerType()) {
        return anything;
    }
    const Interval start = of(variable->getInit());
    const Interval bound = of(test->getRHS());
    const bool rises = test->getOpcode() == clang::BO_LT || test->getOpcode() == clang::BO_LE;
    const Wide margin = test->getOpcode() == clang::BO_LT || test->getOpcode() == clang::BO_GT ? 1 : 0;
    const Interval inside = rises ? Interval{start.low, std::max(start.low, bound.high - margin)}
                                  : Interval{std::min(start.high, bound.low + margin), start.high};
    Interval next = anything;
    if (const auto* step = dyn_cast<clang::CompoundAssignOperator>(facts.changes.front())) {
        const auto operation = clang::BinaryOperator::getOpForCompoundAssignment(step->getOpcode());
        const Interval edge = rises ? Interval{inside.low, inside.low} : Interval{inside.high, inside.high};
        const auto bits = static_cast<unsigned>(8 * sizeOf(code_.context(), step->getComputationLHSType()));
        if (step->getRHS()->getType()->isIntegerType()) {
            next = exactResult(operation, inside.hull(edge), of(step->getRHS()), bits);
        }
    } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(facts.changes.front())) {
        const Wide amount = unary->isIncrementOp() ? 1 : -1;
        next = {inside.low + amount, inside.high + amount};
    }
    // The condition holds one end. The other holds if no step passes the start or wraps around.
    const bool staysInside = next.within(whole) && (rises ? next.low >= inside.low : next.high <= inside.high);
    if (staysInside) {
        return inside;
    }
    return rises ? Interval{whole.low, inside.high} : Interval{inside.low, whole.high};
}

Wide ValueRanges::mostRounds(const clang::Stmt* loop) const {
    const auto rising = asRisingLoop(code_, loop);
    if (!rising) {
        return unbounded;
    }
    const Interval values = of(changedPlace(rising->step));
    const Interval stride = amountAddedBy(rising->step);
    const bool mayNotEnd = stride.low < 1 || values.high + stride.high > ofType(rising->counter->getType()).high;
    return mayNotEnd ? unbounded : (values.high - values.low) / stride.low + 1;
}

Interval ValueRanges::amountAddedBy(const clang::Expr* change) const {
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(change)) {
        return unary->isIncrementOp() ? Interval{1, 1} : Interval{-1, -1};
    }
    const auto* update = cast<clang::BinaryOperator>(change);
    const bool adds = update->getOpcode() == clang::BO_AddAssign;
    if ((!adds && update->getOpcode() != clang::BO_SubAssign) || !update->getRHS()->getType()->isIntegerType()) {
        return anything;
    }
    const Interval amount = of(update->getRHS());
    return adds ? amount : Interval{-amount.high, -amount.low};
}

/// Knows a variable that is only added to, in loops whose rounds are bounded.
Interval ValueRanges::ofTally(const clang::VarDecl* variable) const {
    const VariableFacts& facts = code_.facts(variable);
    if (!variable->hasInit() || facts.mayLackInitializer || !variable->getType()->isIntegerType() ||
        facts.changes.size() > mostChangesOfTally) {
        return anything;
    }
    Interval total = of(variable->getInit());
    for (const clang::Expr* change : facts.changes) {
        Interval added = amountAddedBy(change).hull({0, 0});
        for (const clang::Stmt* outer = change; !code_.encloses(outer, facts.declaration);
             outer = code_.parent(outer)) {
            // A loop's condition runs once more than its body.
            added = asLoop(outer) ? productOf(added, {0, mostRounds(outer) + 1}) : added;
        }
        total = {total.low + added.low, total.high + added.high};
    }
    return total;
}

Interval ValueRanges::ofWorkItemQuery(const std::string& name, const clang::Expr* axis) const {
    const Interval axes = of(axis);
    if (axes.low != axes.high || !axes.within({0, 2})) {
        return anything;
    }
    const Wide limit = launch_.idLimit[static_cast<std::size_t>(axes.low)];
    const Wide group = launch_.groupSize[static_cast<std::size_t>(axes.low)];
    const Interval groupSize = group != 0 ? Interval{group, group} : Interval{1, std::min(limit, largestGroup)};
    const Wide groups = (limit + groupSize.low - 1) / groupSize.low;
    const std::map<std::string_view, Interval> queries{
        {"get_global_id", {0, limit - 1}}, {"get_global_offset", {0, limit - 1}},
        {"get_global_size", {1, limit}},   {"get_local_id", {0, groupSize.high - 1}},
        {"get_local_size", groupSize},     {"get_group_id", {0, groups - 1}},
        {"get_num_groups", {1, groups}}};
    const auto found = queries.find(name);
    return found == queries.end() ? anything : found->second;
}

Interval ValueRanges::ofCall(const clang::CallExpr* call) const {
    if (const clang::FunctionDecl* callee = calledDefinition(call)) {
        Interval returned{0, 0};
        forEachNode(callee->getBody(), [&](const clang::Stmt* node) {
            if (const auto* exit = dyn_cast<clang::ReturnStmt>(node);
                exit != nullptr && exit->getRetValue() != nullptr) {
                returned = returned.hull(of(exit->getRetValue()));
            }
        });
        return returned;
    }
    const std::string name = builtinOf(call).name;
    const auto argument = [&](unsigned index) { return of(call->getArg(index)); };
    if (name.starts_with("get_") && call->getNumArgs() == 1) {
        return ofWorkItemQuery(name, call->getArg(0));
    }
    if (name == "min" || name == "max") {
        return overCorners(argument(0), argument(1),
                           [&](Wide a, Wide b) { return name == "min" ? std::min(a, b) : std::max(a, b); });
    }
    if (name == "clamp") {
        return argument(1).hull(argument(2));
    }
    if (name == "abs") {
        return {0, std::max(argument(0).high, -argument(0).low)};
    }
    if (name == "abs_diff") {
        return {0, std::max(argument(0).high - argument(1).low, argument(1).high - argument(0).low)};
    }
    return name.starts_with("convert_") ? argument(0) : anything;
}

}  // namespace clcheck
