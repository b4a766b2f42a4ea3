#pragma once

#include "compiler/analysis/points_to.hpp"

namespace clcheck {

/// Where values that were read from unwritten memory can get to, over all runs. Only there are they followed.
class TaintFlow {
public:
    /// Starts from the objects that have a map, and gives one to each private object that such a value can reach.
    TaintFlow(const KernelCode& code, const PointsTo& pointsTo, ObjectTable& objects,
              const std::map<unsigned, Object>& images);

    [[nodiscard]] bool reaches(const clang::Expr* value) const;
    [[nodiscard]] bool reachesResultOf(const clang::FunctionDecl* function) const {
        return results_.contains(function);
    }
    /// Whether the variable's taint travels beside it, which is cheaper than a map.
    [[nodiscard]] bool hasTaintVariable(const clang::VarDecl* variable) const;

private:
    void spread(const clang::Stmt* node, const clang::FunctionDecl* function);
    void spreadThroughBuiltin(const clang::CallExpr* call);
    void taintVariable(const clang::VarDecl* variable, const clang::Expr* value);
    void taintObjects(const Targets& targets);
    [[nodiscard]] bool isMapped(const Targets& targets) const;
    [[nodiscard]] bool reachesPlace(const clang::Expr* place) const;
    [[nodiscard]] bool reachesUncached(const clang::Expr* value) const;

    const KernelCode& code_;
    const PointsTo& pointsTo_;
    ObjectTable& objects_;
    const std::map<unsigned, Object>& images_;
    std::unordered_set<const clang::VarDecl*> provenance_;
    std::unordered_set<const clang::FunctionDecl*> results_;
    bool hasChanged_ = true;
    mutable std::unordered_map<const clang::Expr*, bool> known_;
};

}  // namespace clcheck
