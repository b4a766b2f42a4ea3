#include "compiler/facts/formulas.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "compiler/facts/definitions.hpp"
#include "compiler/facts/formula_writer.hpp"

namespace clcheck {

bool FormulaWriter::addValue(const clang::Expr* value) {
    if (value == nullptr || ++steps_ > mostSteps_ || !value->getType()->isIntegerType()) {
        return false;
    }
    if (const auto constant = constantInteger(context_, value)) {
        return addConstant(constant->getExtValue());
    }
    value = value->IgnoreParenCasts();
    return value->getType()->isIntegerType() && addUnlimited(value) && addLimitsOf(value);
}

bool FormulaWriter::addAccess(const clang::Expr* access) {
    const auto* call = dyn_cast<clang::CallExpr>(access);
    if (call == nullptr) {
        return addPlace(access);
    }
    const BuiltinKind kind = builtinOf(call).kind;
    if (kind != BuiltinKind::VectorLoad && kind != BuiltinKind::VectorStore) {
        return kind == BuiltinKind::Atomic && addPointer(call->getArg(0));
    }
    const clang::Expr* pointer = call->getArg(call->getNumArgs() - 1);
    const auto moved = elementTypeOf(context_, (kind == BuiltinKind::VectorLoad ? call : call->getArg(0))->getType());
    if (!moved) {
        return false;
    }
    const bool isPadded = moved->lanes == 3 && builtinOf(call).name.find("a_half") != std::string::npos;
    return addPointer(pointer) &&
           addMultiple(call->getArg(call->getNumArgs() - 2), (isPadded ? 4 : moved->lanes) * strideOf(pointer)) &&
           addStep(Form::Add);
}

bool FormulaWriter::addStep(Form form, std::int64_t value, bool isSuspect) {
    formula_.push_back({form, value, isSuspect});
    return true;
}

bool FormulaWriter::addConstant(std::int64_t value) {
    return addStep(Form::Constant, value);
}

bool FormulaWriter::addMultiple(const clang::Expr* value, std::uint64_t factor) {
    return addValue(value) && addConstant(static_cast<std::int64_t>(factor)) && addStep(Form::Multiply);
}

std::uint64_t FormulaWriter::strideOf(const clang::Expr* pointer) const {
    return sizeOf(context_, pointer->getType()->getPointeeType());
}

bool FormulaWriter::addUnlimited(const clang::Expr* value) {
    if (const auto* call = dyn_cast<clang::CallExpr>(value)) {
        return addCall(call);
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(value)) {
        return addBinary(binary);
    }
    if (const auto* sign = dyn_cast<clang::UnaryOperator>(value)) {
        return sign->getOpcode() == clang::UO_Minus && addConstant(0) && addValue(sign->getSubExpr()) &&
               addStep(Form::Subtract);
    }
    const clang::VarDecl* variable = namedVariable(value);
    if (variable == nullptr) {
        return false;
    }
    if (plan_.code.isKernelParameter(variable) && plan_.code.isFixed(variable)) {
        // The host extends the sign of each scalar.
        const bool keepsValue =
            variable->getType()->isSignedIntegerType() || sizeOf(context_, variable->getType()) >= 4;
        return keepsValue && addStep(Form::Parameter, cast<clang::ParmVarDecl>(variable)->getFunctionScopeIndex());
    }
    const clang::Expr* definition = soleDefinition(plan_.code, variable);
    return definition != nullptr ? addValue(definition) : addCounter(variable, value);
}

bool FormulaWriter::addCall(const clang::CallExpr* call) {
    static const std::map<std::string, Form> queries{
        {"get_global_id", Form::GlobalId},   {"get_local_id", Form::LocalId},
        {"get_group_id", Form::GroupId},     {"get_global_size", Form::GlobalSize},
        {"get_local_size", Form::LocalSize}, {"get_num_groups", Form::GroupCount}};
    const std::string name = builtinOf(call).name;
    if (const auto query = queries.find(name); query != queries.end()) {
        const auto axis = constantInteger(context_, call->getArg(0));
        return axis && axis->getLimitedValue() < 3 && addStep(query->second, axis->getExtValue());
    }
    const auto addPair = [&](Form form) {
        return addValue(call->getArg(0)) && addValue(call->getArg(1)) && addStep(form);
    };
    if (name == "min" || name == "max" || name == "mul24") {
        return addPair(name == "min" ? Form::Least : (name == "max" ? Form::Greatest : Form::Multiply));
    }
    if (name == "clamp" || name == "mad24") {
        return addPair(name == "clamp" ? Form::Greatest : Form::Multiply) && addValue(call->getArg(2)) &&
               addStep(name == "clamp" ? Form::Least : Form::Add);
    }
    return addValue(soleResult(call));
}

bool FormulaWriter::addBinary(const clang::BinaryOperator* binary) {
    static const std::map<clang::BinaryOperatorKind, Form> operations{{clang::BO_Add, Form::Add},
                                                                      {clang::BO_Sub, Form::Subtract},
                                                                      {clang::BO_Mul, Form::Multiply},
                                                                      {clang::BO_Div, Form::Divide},
                                                                      {clang::BO_Rem, Form::Remainder}};
    if (const auto operation = operations.find(binary->getOpcode()); operation != operations.end()) {
        return addValue(binary->getLHS()) && addValue(binary->getRHS()) && addStep(operation->second);
    }
    const auto constant = constantInteger(context_, binary->getRHS());
    const std::uint64_t bits = constant ? constant->getLimitedValue() : UINT64_MAX;
    if (binary->isShiftOp() && bits < 32) {
        return addValue(binary->getLHS()) && addConstant(std::int64_t{1} << bits) &&
               addStep(binary->getOpcode() == clang::BO_Shl ? Form::Multiply : Form::Divide);
    }
    return binary->getOpcode() == clang::BO_And && bits <= INT32_MAX && std::has_single_bit(bits + 1) &&
           addValue(binary->getLHS()) && addConstant(static_cast<std::int64_t>(bits + 1)) && addStep(Form::Remainder);
}

bool FormulaWriter::isSameValue(const clang::Expr* side, const clang::Expr* value) const {
    side = side->IgnoreParenCasts();
    return side->getStmtClass() == value->getStmtClass() && namedVariable(side) == namedVariable(value) &&
           (namedVariable(value) != nullptr || plan_.tree.text(side) == plan_.tree.text(value));
}

/// The nearest value that passes the test. A test limits each side by the other, so it serves only one at a time.
bool FormulaWriter::addEdge(const PassedLimit& limit, bool isUpper) {
    inUse_.insert(limit.test);
    const bool isKnown = addValue(isUpper ? limit.large : limit.small) &&
                         (limit.isInclusive || (addConstant(isUpper ? -1 : 1) && addStep(Form::Add)));
    inUse_.erase(limit.test);
    return isKnown;
}

/// Without an upper limit the formula would claim too much, so one that is not understood spoils it.
bool FormulaWriter::addLimitsOf(const clang::Expr* value) {
    const clang::VarDecl* variable = namedVariable(value);
    const bool isSize = variable != nullptr && plan_.code.isKernelParameter(variable);
    for (const PassedLimit& limit : approach_.limits) {
        const std::size_t before = formula_.size();
        if (!isSize && !inUse_.contains(limit.test) && isSameValue(limit.large, value) &&
            !(addEdge(limit, false) && addStep(Form::AtLeast))) {
            formula_.resize(before);
        }
    }
    return std::ranges::all_of(approach_.limits, [&](const PassedLimit& limit) {
        return inUse_.contains(limit.test) || !isSameValue(limit.small, value) ||
               (addEdge(limit, true) && addStep(Form::AtMost, 0, limit.isSuspect));
    });
}

std::vector<const clang::Expr*> FormulaWriter::changesWithin(const clang::Stmt* part,
                                                             const clang::VarDecl* variable) const {
    std::vector<const clang::Expr*> changes;
    std::ranges::copy_if(
        plan_.code.facts(variable).changes, std::back_inserter(changes),
        [&](const clang::Expr* change) { return part != nullptr && plan_.code.encloses(part, change); });
    return changes;
}

const clang::Expr* FormulaWriter::firstValueOf(const clang::VarDecl* variable, const Loop& loop) const {
    if (loop.start != nullptr && plan_.code.facts(variable).declaration == loop.start) {
        return variable->getInit();
    }
    const auto changes = changesWithin(loop.start, variable);
    const auto* assignment = changes.size() == 1 ? dyn_cast<clang::BinaryOperator>(changes.front()) : nullptr;
    return assignment != nullptr && assignment->getOpcode() == clang::BO_Assign ? assignment->getRHS() : nullptr;
}

bool FormulaWriter::addCounter(const clang::VarDecl* variable, const clang::Expr* use) {
    const auto loop = std::ranges::find_if(
        approach_.loops, [&](const Loop& one) { return changesWithin(one.step, variable).size() == 1; });
    if (!plan_.code.isPlainVariable(variable) || loop == approach_.loops.end() ||
        !changesWithin(loop->body, variable).empty() || !changesWithin(loop->condition, variable).empty()) {
        return false;
    }
    const clang::Expr* change = changesWithin(loop->step, variable).front();
    const auto* unary = dyn_cast<clang::UnaryOperator>(change);
    const auto* binary = dyn_cast<clang::BinaryOperator>(change);
    const clang::BinaryOperatorKind operation =
        binary != nullptr ? binary->getOpcode()
                          : (unary != nullptr && unary->isIncrementOp() ? clang::BO_AddAssign : clang::BO_SubAssign);
    const clang::Expr* first = firstValueOf(variable, *loop);
    const bool rises = operation == clang::BO_AddAssign;
    const bool falls =
        operation == clang::BO_SubAssign || operation == clang::BO_DivAssign || operation == clang::BO_ShrAssign;
    const auto end = std::ranges::find_if(approach_.limits, [&](const PassedLimit& limit) {
        return !inUse_.contains(limit.test) && isSameValue(rises ? limit.small : limit.large, use);
    });
    if (end == approach_.limits.end()) {
        return false;
    }
    if (falls) {
        return addEdge(*end, false) && addValue(first) && addConstant(1) && addStep(Form::Counter);
    }
    return rises && addValue(first) && addEdge(*end, true) &&
           (binary != nullptr ? addValue(binary->getRHS()) : addConstant(1)) &&
           addStep(Form::Counter, 0, end->isSuspect);
}

bool FormulaWriter::addPlace(const clang::Expr* place) {
    place = place->IgnoreParens();
    const clang::Expr* pointer = dereferencedPointer(place);
    const clang::Expr* whole = enclosingPlace(place);
    if (pointer == nullptr && whole == nullptr) {
        return isa<clang::DeclRefExpr>(place) && addConstant(0);
    }
    if (!(whole != nullptr ? addPlace(whole) : addPointer(pointer))) {
        return false;
    }
    if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place)) {
        return addMultiple(subscript->getIdx(), sizeOf(context_, place->getType())) && addStep(Form::Add);
    }
    const auto* member = dyn_cast<clang::MemberExpr>(place);
    return member == nullptr ||
           (addConstant(static_cast<std::int64_t>(fieldOffset(context_, member))) && addStep(Form::Add));
}

bool FormulaWriter::addPointer(const clang::Expr* pointer) {
    if (pointer == nullptr || ++steps_ > mostSteps_) {
        return false;
    }
    pointer = pointer->IgnoreParenCasts();
    if (pointer->getType()->isArrayType()) {
        return addPlace(pointer);
    }
    if (!pointer->getType()->isPointerType()) {
        return false;
    }
    if (const auto* address = dyn_cast<clang::UnaryOperator>(pointer)) {
        return address->getOpcode() == clang::UO_AddrOf && addPlace(address->getSubExpr());
    }
    if (const auto* sum = dyn_cast<clang::BinaryOperator>(pointer)) {
        return sum->isAdditiveOp() && addPointer(sum->getLHS()) && addMultiple(sum->getRHS(), strideOf(sum)) &&
               addStep(sum->getOpcode() == clang::BO_Add ? Form::Add : Form::Subtract);
    }
    const clang::VarDecl* variable = namedVariable(pointer);
    if (variable != nullptr && plan_.code.isKernelParameter(variable)) {
        return plan_.code.isFixed(variable) && addConstant(0);
    }
    return variable != nullptr && addPointer(soleDefinition(plan_.code, variable));
}

IndexFormula formulaOfValue(const KernelPlan& plan, const Approach& approach, const clang::Expr* value) {
    FormulaWriter writer(plan, approach);
    return writer.take(writer.addValue(value));
}

IndexFormula formulaOfOffset(const KernelPlan& plan, const Approach& approach, const clang::Expr* access) {
    FormulaWriter writer(plan, approach);
    return writer.take(writer.addAccess(access));
}

}  // namespace clcheck
