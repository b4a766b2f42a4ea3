#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// Gives the taint of an expression that has just been evaluated, as text without effects; see runtime/taint.cl.
/// That of a struct is a pointer to its tags, which may be null. Empty text means that the value is clean.
/// Only what memory, calls and assignments give is kept in variables, so that the user's arithmetic stays whole.
class Taints {
public:
    explicit Taints(Rewriter& rewriter) : rewriter_(rewriter) {}

    [[nodiscard]] std::string of(const clang::Expr* value);
    /// Of something that is computed from these, lane by lane.
    [[nodiscard]] std::string computed(const std::vector<std::string>& parts, clang::QualType type);
    /// That of all lanes together.
    [[nodiscard]] std::string anyLane(const std::string& taint, clang::QualType type);
    /// The taint variable of a variable, or lanes of one; empty for other places.
    [[nodiscard]] std::string taintVariableOf(const clang::Expr* place);
    [[nodiscard]] std::string taintVariableOf(const clang::VarDecl* variable);
    /// What a read of the place has found.
    [[nodiscard]] std::string ofPlace(const clang::Expr* place);

    /// The ending of the runtime's types and functions for so many lanes.
    std::string lanesOf(clang::QualType type);
    std::string typeFor(clang::QualType type) { return "clc_taint" + lanesOf(type); }
    /// The variable in which the observer leaves the taint of a node. For a struct it is an array of tags.
    const std::string& variableFor(const clang::Expr* node, clang::QualType type);
    /// Whether the taint of its consumer depends on this operand's value, which must then be handed to `keep`.
    [[nodiscard]] bool needsValueOf(const clang::Expr* operand) const;
    void keep(const clang::Expr* operand, const std::string& held) { values_[operand] = held; }

private:
    void collect(const clang::Expr* value, std::vector<std::string>& parts);
    [[nodiscard]] bool isLaneByLane(const clang::Expr* value) const;
    [[nodiscard]] std::string valueOf(const clang::Expr* operand) const;
    std::string orClean(const clang::Expr* value);
    std::string reshaped(const std::string& taint, clang::QualType from, clang::QualType to);
    std::string chosen(const clang::Expr* condition, const clang::Expr* ifSet, const clang::Expr* otherwise);
    std::string ofBinary(const clang::BinaryOperator* binary);
    std::string ofList(const clang::InitListExpr* list);
    std::string ofBuiltin(const clang::CallExpr* call);
    std::string ofShuffle(const clang::CallExpr* call);

    Rewriter& rewriter_;
    std::unordered_map<const clang::Expr*, std::string> variables_;
    std::unordered_map<const clang::Expr*, std::string> values_;
};

/// How many tags a struct has, and the shift from its bytes to them.
std::uint64_t tagCount(const clang::ASTContext& context, clang::QualType type);
int tagShift(const clang::ASTContext& context, clang::QualType type);

}  // namespace clcheck
