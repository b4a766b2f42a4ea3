#pragma once

#include "compiler/analysis/kernel_code.hpp"

namespace clcheck {

/// Splits a kernel at its local barriers. Code in different phases never runs between the same two barriers, so a
/// read of local memory cannot race in a phase that does not write it.
class Phases {
public:
    /// Without `splits`, all is one phase.
    Phases(const KernelCode& code, bool splits);

    [[nodiscard]] unsigned of(const clang::Stmt* node) const;

private:
    unsigned walk(const clang::Stmt* node, unsigned phase);
    unsigned walkExpression(const clang::Stmt* node, unsigned phase);
    unsigned walkLoop(const clang::Stmt* node, const Loop& loop, unsigned phase);
    unsigned open();
    unsigned join(unsigned first, unsigned second);
    /// Joins the phase with all others that arrive at the same point of the code.
    unsigned arrive(const void* point, unsigned phase);
    [[nodiscard]] unsigned find(unsigned phase) const;

    const KernelCode& code_;
    bool splits_;
    const clang::FunctionDecl* function_ = nullptr;
    std::vector<unsigned> joinedTo_;
    std::unordered_map<const void*, unsigned> points_;
    std::unordered_map<const clang::Stmt*, unsigned> phases_;
};

}  // namespace clcheck
