#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// An address as the source writes it, in a form in which `*p`, `p[0]` and `*q` after `q = p + 0` are equal.
struct WrittenAddress {
    const clang::VarDecl* base = nullptr;
    std::multiset<std::string> terms;
    std::int64_t bytes = 0;  ///< The constant part.
    std::uint64_t size = 0;  ///< Of what lies there.

    bool operator==(const WrittenAddress&) const = default;
};

/// Empty where the source does not show one variable to start from.
std::optional<WrittenAddress> addressOfPlace(const KernelPlan& plan, const clang::Expr* place);
std::optional<WrittenAddress> addressInPointer(const KernelPlan& plan, const clang::Expr* pointer);

/// Whether both are known, and name different elements of one array.
bool areOtherElements(const std::optional<WrittenAddress>& one, const std::optional<WrittenAddress>& other);

}  // namespace clcheck
