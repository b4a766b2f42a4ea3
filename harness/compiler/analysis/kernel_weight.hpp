#pragma once

#include "compiler/analysis/kernel_code.hpp"
#include "core/protocol/checked_source.hpp"

namespace clcheck {

/// Weighs functions with all that they call, each only once.
class KernelScales {
public:
    KernelWeight weigh(const clang::FunctionDecl* function);

private:
    KernelWeight weigh(const clang::Stmt* node);

    std::unordered_map<const clang::FunctionDecl*, KernelWeight> known_;
};

}  // namespace clcheck
