#pragma once

#include <set>

#include "compiler/analysis/kernel_plan.hpp"
#include "compiler/facts/approach.hpp"
#include "core/protocol/index_formula.hpp"

namespace clcheck {

/// Each `add` says whether it understood the expression.
class FormulaWriter {
public:
    FormulaWriter(const KernelPlan& plan, const Approach& approach, int stepLimit = 200)
        : plan_(plan), context_(plan.code.context()), approach_(approach), mostSteps_(stepLimit) {}
    FormulaWriter(const FormulaWriter&) = delete;
    FormulaWriter& operator=(const FormulaWriter&) = delete;
    virtual ~FormulaWriter() = default;

    IndexFormula take(bool isWhole) { return isWhole ? std::move(formula_) : IndexFormula{}; }

    virtual bool addValue(const clang::Expr* value);
    bool addAccess(const clang::Expr* access);

protected:
    using Form = FormulaStep::Form;

    virtual bool addUnlimited(const clang::Expr* value);
    virtual bool addLimitsOf(const clang::Expr* value);
    virtual bool addPointer(const clang::Expr* pointer);
    bool addPlace(const clang::Expr* place);
    bool addStep(Form form, std::int64_t value = 0, bool isSuspect = false);
    bool addConstant(std::int64_t value);
    bool addMultiple(const clang::Expr* value, std::uint64_t factor);
    bool addEdge(const PassedLimit& limit, bool isUpper);
    [[nodiscard]] std::uint64_t strideOf(const clang::Expr* pointer) const;
    [[nodiscard]] bool isSameValue(const clang::Expr* side, const clang::Expr* value) const;
    [[nodiscard]] std::vector<const clang::Expr*> changesWithin(const clang::Stmt* part,
                                                                const clang::VarDecl* variable) const;

    const KernelPlan& plan_;
    const clang::ASTContext& context_;
    const Approach& approach_;
    IndexFormula formula_;
    std::set<const clang::BinaryOperator*> inUse_;
    int mostSteps_;
    int steps_ = 0;

private:
    bool addCall(const clang::CallExpr* call);
    bool addBinary(const clang::BinaryOperator* binary);
    bool addCounter(const clang::VarDecl* variable, const clang::Expr* use);
    [[nodiscard]] const clang::Expr* firstValueOf(const clang::VarDecl* variable, const Loop& loop) const;
};

}  // namespace clcheck
