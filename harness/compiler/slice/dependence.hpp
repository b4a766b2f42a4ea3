#pragma once

#include "compiler/analysis/influence.hpp"
#include "compiler/analysis/kernel_plan.hpp"
#include "core/protocol/launch_inputs.hpp"

namespace clcheck::slice {

/// Which inputs of a launch can bear on each part of its kernel.
class Dependence {
public:
    explicit Dependence(const KernelPlan& plan);

    /// On whether the node runs.
    [[nodiscard]] LaunchInputs ofReaching(const clang::Stmt* node) const;
    [[nodiscard]] LaunchInputs ofSite(const clang::Expr* node, Rule rule) const;
    [[nodiscard]] LaunchInputs ofAccessesTo(unsigned object) const;
    [[nodiscard]] LaunchInputs ofChoices() const { return choices_; }
    [[nodiscard]] LaunchInputs ofLoops() const { return loops_; }
    [[nodiscard]] bool asksLaunchSize() const { return asksLaunchSize_; }

private:
    void spread(LaunchInputs input, std::vector<Influence::Vertex> sources);
    void spreadParameters(const KernelPlan& plan);
    void spreadOtherInputs(const KernelPlan& plan);
    void noteNode(const clang::Stmt* node);
    [[nodiscard]] LaunchInputs ofValue(const clang::Stmt* node) const;
    [[nodiscard]] LaunchInputs ofTouch(const Influence::Touch& touch) const;

    Influence influence_;
    std::vector<LaunchInputs> inputs_;  ///< By vertex.
    std::map<unsigned, LaunchInputs> accesses_;
    std::unordered_map<const clang::Expr*, LaunchInputs> touches_;
    LaunchInputs order_;  ///< Of barriers, fences and the like.
    LaunchInputs choices_;
    LaunchInputs loops_;
    bool asksLaunchSize_ = false;
};

}  // namespace clcheck::slice
