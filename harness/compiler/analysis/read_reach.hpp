#pragma once

#include "compiler/analysis/influence.hpp"
#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// Tells a read that may race and still be harmless from one on which the kernel's result depends.
class ReadReach {
public:
    explicit ReadReach(const KernelPlan& plan) : plan_(plan), influence_(plan.code, plan.objects, plan.pointsTo) {}

    /// Whether what is read there can reach global memory, an image or `printf`. It does not count that it decides
    /// whether, or with what, an atomic on the same place is tried, or whether its object is set to a constant.
    bool reachesOutput(const clang::Expr* place, const std::set<unsigned>& objects);

private:
    using Atomics = std::set<const clang::Expr*>;

    struct Reach {
        Influence::Reached toOutputs;
        Influence::Reached toRetries;
        Influence::Reached toOutputsUncorrected;  ///< Not by way of what a retry loop corrects.
    };

    [[nodiscard]] Reach reachOf(const std::set<unsigned>& objects, const Atomics& elsewhere) const;
    [[nodiscard]] std::vector<Influence::Vertex> guessOf(const clang::CallExpr* exchange) const;
    /// Null unless the atomic is the compare-and-exchange of such a loop.
    [[nodiscard]] const clang::Stmt* retryLoopOf(const clang::Expr* atomic) const;
    /// Adds the reads, from the loop's start on, of the variables that its rounds renew.
    void addCorrectedReads(const clang::Stmt* loop, std::set<Influence::Vertex>& reads) const;

    const KernelPlan& plan_;
    Influence influence_;
    std::map<std::pair<std::set<unsigned>, Atomics>, Reach> known_;
};

}  // namespace clcheck
