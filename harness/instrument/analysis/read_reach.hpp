#pragma once

#include "instrument/analysis/influence.hpp"
#include "instrument/analysis/kernel_plan.hpp"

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
    };

    [[nodiscard]] Reach reachOf(const std::set<unsigned>& objects, const Atomics& elsewhere) const;
    [[nodiscard]] std::vector<Influence::Vertex> guessOf(const clang::CallExpr* exchange) const;
    [[nodiscard]] bool isRetried(const clang::Expr* atomic) const;

    const KernelPlan& plan_;
    Influence influence_;
    std::map<std::pair<std::set<unsigned>, Atomics>, Reach> known_;
};

}  // namespace clcheck
