#pragma once

#include "compiler/analysis/kernel_code.hpp"
#include "core/data/interval.hpp"
#include "core/protocol/request.hpp"

namespace clcheck {

/// The result of an integer operation as in mathematics, before it is fitted to a type.
Interval exactResult(clang::BinaryOperatorKind operation, const Interval& left, const Interval& right, unsigned bits);

/// Bounds on integer expressions, by which checks that cannot fail are left out. For a vector they hold for every lane.
class ValueRanges {
public:
    ValueRanges(const KernelCode& code, const Specialization& launch) : code_(code), launch_(launch) {}

    [[nodiscard]] Interval of(const clang::Expr* expression) const;
    [[nodiscard]] Interval ofType(clang::QualType type) const;
    /// Each time that the loop is entered. It is beyond every type when no bound is known.
    [[nodiscard]] Wide mostRounds(const clang::Stmt* loop) const;

private:
    [[nodiscard]] Interval unfitted(const clang::Expr* expression) const;
    [[nodiscard]] Interval ofVariable(const clang::VarDecl* variable, const clang::Expr* use) const;
    [[nodiscard]] Interval ofLoopCounter(const clang::VarDecl* variable, const clang::Expr* use) const;
    [[nodiscard]] Interval ofTally(const clang::VarDecl* variable) const;
    [[nodiscard]] Interval amountAddedBy(const clang::Expr* change) const;
    [[nodiscard]] Interval ofCall(const clang::CallExpr* call) const;
    [[nodiscard]] Interval ofWorkItemQuery(const std::string& name, const clang::Expr* axis) const;

    const KernelCode& code_;
    const Specialization& launch_;
    mutable std::unordered_map<const clang::Expr*, Interval> known_;
};

}  // namespace clcheck
