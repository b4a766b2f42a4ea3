#pragma once

#include "compiler/analysis/shuffle_flow.hpp"
#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// An undefined value in global memory is no fault if it is replaced before anything reads it. Where the source allows
/// that, a work-item remembers its latest such store and reports it when it ends.
class ShuffledStores {
public:
    ShuffledStores(Rewriter& rewriter, const ShuffleFlow& flow);

    /// Whether the store, an assignment or a call with this pointer, may be followed by another to the same place.
    [[nodiscard]] bool mayBeReplaced(const clang::Expr* store, const Targets& targets) const;
    /// The step that follows an assignment to global memory.
    [[nodiscard]] std::string afterAssignment(const clang::Expr* assignment, const std::string& mark) const;
    [[nodiscard]] std::string beforeAccess(const Place& place, bool writes) const;
    [[nodiscard]] std::string atExit() const;
    void setUp(KernelEntry& entry) const;
    [[nodiscard]] bool remembersAny() const { return !remembered_.empty(); }

private:
    Rewriter& rewriter_;
    std::unordered_set<const clang::Stmt*> remembered_;
    std::set<unsigned> objects_;
};

}  // namespace clcheck
