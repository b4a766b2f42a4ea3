#pragma once

#include "compiler/analysis/kernel_code.hpp"

namespace clcheck {

/// Whether it gives another work-item's value, and an undefined one where that work-item does not take part.
bool isShuffle(const Builtin& builtin);

/// Whether its result is made of values that other work-items pass: a shuffle, a broadcast, a reduction or a scan.
bool passesValuesOn(const Builtin& builtin);

/// Which values can come from a shuffle, over all runs, without having passed through memory.
class ShuffleFlow {
public:
    explicit ShuffleFlow(const KernelCode& code);

    [[nodiscard]] bool carries(const clang::Stmt* node) const { return carriers_.contains(node); }
    /// For variables, and for the results of functions.
    [[nodiscard]] bool holds(const clang::Decl* holder) const { return holders_.contains(holder); }
    /// Whether it reads some lanes of a variable, while only some lanes of a vector may come from a shuffle.
    [[nodiscard]] bool mayMissShuffledLanes(const clang::Stmt* node) const;

    /// The variable that the node reads, or the helper whose result it is.
    [[nodiscard]] static const clang::Decl* holderReadBy(const clang::Stmt* node);
    /// Whether the node is a number that is computed from its operands.
    [[nodiscard]] static bool computes(const clang::Stmt* node);

private:
    void spread(const clang::Stmt* node, const clang::FunctionDecl* function);
    void flow(const clang::Expr* value, const clang::VarDecl* variable);

    const KernelCode& code_;
    std::unordered_set<const clang::Stmt*> carriers_;
    std::unordered_set<const clang::Decl*> holders_;
    bool hasMixedVectors_ = false;
};

}  // namespace clcheck
