#include "compiler/facts/outline.hpp"

#include <algorithm>
#include <map>

#include "compiler/facts/definitions.hpp"
#include "compiler/facts/formula_writer.hpp"

namespace clcheck {
namespace {

/// Goes on where the exact writer gives up: it follows loads and variables that change, and marks what it cannot read.
class LooseFormulaWriter : public FormulaWriter {
public:
    LooseFormulaWriter(const KernelPlan& plan, const Approach& approach, unsigned object)
        : FormulaWriter(plan, approach, 800), object_(object) {}

    IndexFormula valueOf(const clang::Expr* value) { return take(addValue(value)); }

    IndexFormula offsetOf(const AccessFacts& access) {
        const auto* copy = access.isAsyncCopy ? cast<clang::CallExpr>(access.at) : nullptr;
        return take(orUnknown([&] { return copy != nullptr ? addCopy(copy, access) : addAccess(access.at); }));
    }

    bool addValue(const clang::Expr* value) override {
        return value != nullptr && orUnknown([&] { return FormulaWriter::addValue(value); });
    }

private:
    template <typename Adder>
    bool attempt(const Adder& add) {
        const std::size_t before = formula_.size();
        const bool isUnderstood = add();
        formula_.resize(isUnderstood ? formula_.size() : before);
        return isUnderstood;
    }

    template <typename Adder>
    bool orUnknown(const Adder& add) {
        return attempt(add) || addStep(Form::Unknown);
    }

    bool addAny(const clang::Expr* value) {
        return value != nullptr && value->getType()->isPointerType() ? addPointer(value) : addValue(value);
    }

    bool addCopy(const clang::CallExpr* copy, const AccessFacts& access) {
        const clang::Expr* pointer = copy->getArg(access.writes ? 0 : 1);
        const bool isStrided =
            copy->getNumArgs() == 5 && spaceOf(pointer->getType()->getPointeeType()) != AddressSpace::Local;
        return addPointer(pointer) && addConstant(0) && addValue(copy->getArg(2)) && addConstant(-1) &&
               addStep(Form::Add) && addConstant(1) && addStep(Form::Counter) &&
               (isStrided ? addMultiple(copy->getArg(3), access.size)
                          : addConstant(static_cast<std::int64_t>(access.size))) &&
               addStep(Form::Multiply) && addStep(Form::Add);
    }

    bool addUnlimited(const clang::Expr* value) override {
        const bool isByte = value->getType()->isUnsignedIntegerType() && sizeOf(context_, value->getType()) == 1;
        return attempt([&] { return addResults(value); }) ||
               attempt([&] { return FormulaWriter::addUnlimited(value); }) ||
               attempt([&] { return addOther(value); }) || attempt([&] { return addLoad(value); }) ||
               (addStep(Form::Unknown) && (!isByte || (addConstant(UINT8_MAX) && addStep(Form::Least))));
    }

    bool addPointer(const clang::Expr* pointer) override {
        return pointer != nullptr && (attempt([&] { return FormulaWriter::addPointer(pointer); }) ||
                                      orUnknown([&] { return addOther(pointer->IgnoreParenCasts()); }));
    }

    /// Also `i + 3 < n`, as a limit of `i`.
    bool addLimitsOf(const clang::Expr* value) override {
        FormulaWriter::addLimitsOf(value);
        for (const PassedLimit& limit : approach_.limits) {
            const auto* sum = dyn_cast<clang::BinaryOperator>(limit.small->IgnoreParenCasts());
            if (sum != nullptr && sum->getOpcode() == clang::BO_Add && !inUse_.contains(limit.test) &&
                isSameValue(sum->getLHS(), value) && constantInteger(context_, sum->getRHS())) {
                attempt([&] {
                    return addEdge(limit, true) && addValue(sum->getRHS()) && addStep(Form::Subtract) &&
                           addStep(Form::AtMost);
                });
            }
        }
        return true;
    }

    /// What a helper returns for the arguments of this call.
    bool addResults(const clang::Expr* value) {
        const clang::FunctionDecl* callee = calledDefinition(value);
        if (callee == nullptr) {
            return false;
        }
        const auto outer = std::exchange(calls_[callee], cast<clang::CallExpr>(value));
        int results = 0;
        forEachNode(callee->getBody(), [&](const clang::Stmt* node) {
            if (const auto* exit = dyn_cast<clang::ReturnStmt>(node);
                exit != nullptr && addValue(exit->getRetValue()) && ++results > 1) {
                addStep(Form::Either);
            }
        });
        calls_[callee] = outer;
        return results > 0;
    }

    bool addOther(const clang::Expr* value) {
        if (++steps_ > mostSteps_) {
            return false;
        }
        if (const auto* choice = dyn_cast<clang::ConditionalOperator>(value)) {
            return addAny(choice->getTrueExpr()) && addAny(choice->getFalseExpr()) && addStep(Form::Either);
        }
        if (const auto* unary = dyn_cast<clang::UnaryOperator>(value)) {
            return unary->isIncrementDecrementOp() && addAny(unary->getSubExpr());
        }
        if (const auto* mask = dyn_cast<clang::BinaryOperator>(value);
            mask != nullptr && mask->getOpcode() == clang::BO_And) {
            return addValue(mask->getLHS()) && addValue(mask->getRHS()) && addConstant(1) && addStep(Form::Add) &&
                   addStep(Form::Remainder);
        }
        if (const std::string name = builtinOf(value).name; name.starts_with("convert_") || name == "abs") {
            return addValue(cast<clang::CallExpr>(value)->getArg(0));
        }
        if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(value)) {
            const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(copiedFrom(swizzle->getBase()));
            const auto* list = literal != nullptr ? dyn_cast<clang::InitListExpr>(literal->getInitializer())
                                                  : dyn_cast<clang::InitListExpr>(copiedFrom(swizzle->getBase()));
            const unsigned lane = lanesOf(swizzle).front();
            return list != nullptr && lane < list->getNumInits() && addValue(list->getInit(lane));
        }
        const clang::VarDecl* variable = namedVariable(value);
        return variable != nullptr && plan_.code.isPlainVariable(variable) && addVariableAt(variable, value, value);
    }

    [[nodiscard]] const clang::Expr* copiedFrom(const clang::Expr* whole) const {
        const clang::VarDecl* variable = namedVariable(whole);
        const clang::Expr* definition = variable == nullptr ? nullptr : soleDefinition(plan_.code, variable);
        return (definition != nullptr ? definition : whole)->IgnoreParenCasts();
    }

    /// Also of a lane or a member of a copy.
    bool addLoad(const clang::Expr* value) {
        const auto* member = dyn_cast<clang::MemberExpr>(value);
        const clang::Expr* whole = enclosingPlace(value);
        const bool isOfCopy = whole != nullptr && namedVariable(whole) != nullptr;
        const clang::Expr* place = isOfCopy ? copiedFrom(whole) : value;
        const auto objects = place->isLValue() ? plan_.pointsTo.ofPlace(place).objects : std::set<unsigned>{};
        if (objects.size() != 1 || plan_.objects[*objects.begin()].parameter < 0 ||
            plan_.objects[*objects.begin()].space == AddressSpace::Local) {
            return false;
        }
        const std::uint64_t offset = isOfCopy && member != nullptr ? fieldOffset(context_, member) : 0;
        return addPlace(place) && addConstant(static_cast<std::int64_t>(offset)) && addStep(Form::Add) &&
               addConstant(static_cast<std::int64_t>(sizeOf(context_, value->getType()))) &&
               addStep(Form::Loaded, plan_.objects[*objects.begin()].parameter);
    }

    [[nodiscard]] bool precedes(const clang::Stmt* one, const clang::Stmt* other) const {
        return !plan_.code.encloses(one, other) &&
               context_.getSourceManager().isBeforeInTranslationUnit(one->getBeginLoc(), other->getBeginLoc());
    }

    /// The value as the text gives it just before `at`, where a loop may carry it round.
    bool addVariableAt(const clang::VarDecl* variable, const clang::Stmt* at, const clang::Expr* use) {
        const clang::Expr* last = nullptr;
        for (const clang::Expr* change : plan_.code.facts(variable).changes) {
            last = precedes(change, at) && (last == nullptr || precedes(last, change)) ? change : last;
        }
        const auto* assignment = dyn_cast_or_null<clang::BinaryOperator>(last);
        const bool isAssigned = assignment != nullptr && assignment->getOpcode() == clang::BO_Assign;
        const clang::Stmt* block = last;
        while (isa_and_nonnull<clang::Expr>(block)) {
            block = plan_.code.parent(block);
        }
        const bool isCertain = block != nullptr && plan_.code.encloses(block, at);
        const clang::Stmt* setter = isAssigned && isCertain ? last : plan_.code.facts(variable).declaration;
        if (++steps_ > mostSteps_) {
            return false;
        }
        for (const clang::Stmt* outer = plan_.code.parent(at); outer != nullptr; outer = plan_.code.parent(outer)) {
            const auto loop = asLoop(outer);
            if (!loop || (setter != nullptr && plan_.code.encloses(loop->body, setter)) ||
                (loop->start != nullptr && plan_.code.encloses(loop->start, at))) {
                continue;
            }
            for (const clang::Stmt* part : {static_cast<const clang::Stmt*>(loop->step), loop->body}) {
                if (const auto changes = changesWithin(part, variable); !changes.empty()) {
                    return addCarried(variable, outer, changes.front(), use);
                }
            }
        }
        if (last == nullptr) {
            return addInitial(variable);
        }
        if (isAssigned) {
            return addAny(assignment->getRHS()) &&
                   (isCertain ||
                    (orUnknown([&] { return addVariableAt(variable, last, use); }) && addStep(Form::Either)));
        }
        return addVariableAt(variable, last, use) && (!isCertain || (addIncrease(last) && addStep(Form::Add)));
    }

    bool addInitial(const clang::VarDecl* variable) {
        const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable);
        if (parameter == nullptr) {
            return addAny(variable->getInit());
        }
        if (plan_.code.isKernelParameter(parameter)) {
            return parameter->getType()->isPointerType() ? addConstant(0)
                                                         : addStep(Form::Parameter, parameter->getFunctionScopeIndex());
        }
        const auto* helper = cast<clang::FunctionDecl>(parameter->getDeclContext());
        const clang::CallExpr* call = calls_[helper] != nullptr ? calls_[helper] : callWithObject(helper);
        return addAny(call->getArg(parameter->getFunctionScopeIndex()));
    }

    /// The first that passes the accessed object, or else the first.
    [[nodiscard]] const clang::CallExpr* callWithObject(const clang::FunctionDecl* helper) const {
        for (const clang::CallExpr* call : plan_.code.callsOf(helper)) {
            for (const clang::Expr* argument : call->arguments()) {
                if (argument->getType()->isPointerType() &&
                    plan_.pointsTo.ofPointer(argument).objects.contains(object_)) {
                    return call;
                }
            }
        }
        return plan_.code.callsOf(helper).front();
    }

    /// Of `+=` and `++`.
    bool addIncrease(const clang::Expr* change) {
        const std::uint64_t unit = change->getType()->isPointerType() ? strideOf(change) : 1;
        if (const auto* unary = dyn_cast<clang::UnaryOperator>(change)) {
            return unary->isIncrementOp() && addConstant(static_cast<std::int64_t>(unit));
        }
        const auto* binary = cast<clang::BinaryOperator>(change);
        return binary->getOpcode() == clang::BO_AddAssign && addMultiple(binary->getRHS(), unit);
    }

    bool addCarried(const clang::VarDecl* variable, const clang::Stmt* node, const clang::Expr* change,
                    const clang::Expr* use) {
        const Loop loop = *asLoop(node);
        const auto addFirst = [&] {
            const auto starts = changesWithin(loop.start, variable);
            const auto* start = starts.empty() ? nullptr : dyn_cast<clang::BinaryOperator>(starts.front());
            return start != nullptr ? addAny(start->getRHS()) : addVariableAt(variable, node, use);
        };
        const auto* test = dyn_cast_or_null<clang::BinaryOperator>(loop.condition);
        const bool isLimited = std::ranges::any_of(approach_.limits, [&](const PassedLimit& limit) {
            return anyNode(limit.small, [&](const clang::Stmt* inner) {
                return isa<clang::DeclRefExpr>(inner) && namedVariable(cast<clang::Expr>(inner)) == variable;
            });
        });
        // It moves in step with the loop's own counter.
        const clang::VarDecl* counter = test == nullptr ? nullptr : namedVariable(test->getLHS());
        const auto counts =
            counter == nullptr || isLimited ? std::vector<const clang::Expr*>{} : changesWithin(loop.step, counter);
        if (counts.size() == 1 && counter != variable && attempt([&] {
                return addFirst() && addValue(test->getLHS()) && addIncrease(counts.front()) && addStep(Form::Divide) &&
                       addIncrease(change) && addStep(Form::Multiply) && addStep(Form::Add);
            })) {
            return true;
        }
        if (attempt([&] {
                return addFirst() && addStep(Form::Unknown) && addIncrease(change) && addStep(Form::Counter);
            })) {
            return true;
        }
        const bool falls = anyNode(change, [](const clang::Stmt* inner) {
            const auto* binary = dyn_cast<clang::BinaryOperator>(inner);
            const auto* unary = dyn_cast<clang::UnaryOperator>(inner);
            const auto falling = {clang::BO_Div, clang::BO_DivAssign, clang::BO_Shr, clang::BO_ShrAssign,
                                  clang::BO_SubAssign};
            return binary != nullptr ? std::ranges::count(falling, binary->getOpcode()) != 0
                                     : unary != nullptr && unary->isDecrementOp();
        });
        return falls && addConstant(0) && addFirst() && addConstant(1) && addStep(Form::Counter);
    }

    unsigned object_;
    std::map<const clang::FunctionDecl*, const clang::CallExpr*> calls_;  ///< Those whose result is being written.
};

}  // namespace

KernelOutline outlineOf(const KernelPlan& plan) {
    KernelOutline outline;
    for (const AccessFacts& access : plan.accesses) {
        Approach approach = approachTo(plan.code, access.at);
        std::erase_if(approach.limits, [](const PassedLimit& limit) { return limit.test->isEqualityOp(); });
        for (PassedLimit& limit : approach.limits) {
            limit.isSuspect = limit.isInclusive;
        }
        for (const unsigned id : access.targets.objects) {
            if (const Object& object = plan.objects[id]; object.parameter >= 0 || object.isArray) {
                outline.push_back({object.parameter, object.size, std::max<std::uint64_t>(object.element.size, 1),
                                   access.size, object.space == AddressSpace::Local, access.reads, access.writes,
                                   access.isAtomic, LooseFormulaWriter(plan, approach, id).offsetOf(access)});
                for (const PassedLimit& limit : approach.limits) {
                    outline.back().tested.push_back(LooseFormulaWriter(plan, approach, id).valueOf(limit.small));
                }
            }
        }
    }
    return outline;
}

}  // namespace clcheck
