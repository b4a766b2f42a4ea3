#pragma once

#include "compiler/analysis/kernel_code.hpp"

namespace clcheck {

/// A variable that is no array and is only reached by its name, if the lvalue is that or a part of it.
const clang::VarDecl* registerVariable(const KernelCode& code, const clang::Expr* place);

/// What values are computed from. It ignores branches, so it serves advice and proves nothing.
class Dependence {
public:
    enum Source : unsigned {
        GlobalId = 1,
        LocalId = 2,
        SharedData = 4,  ///< Loaded from an address that is the same for the group.
        OwnData = 8,
        Id = GlobalId | LocalId,
        Data = SharedData | OwnData,
        Own = Id | OwnData,
    };

    explicit Dependence(const KernelCode& code);

    /// For an lvalue in memory, it is about the address.
    [[nodiscard]] bool has(const clang::Stmt* node, Source sources) const { return (of(node) & sources) != 0; }

private:
    [[nodiscard]] unsigned of(const clang::Stmt* node) const;
    void spread(const clang::Stmt* node, const clang::FunctionDecl* function);
    void add(const clang::Decl* holder, unsigned sources);

    const KernelCode& code_;
    std::unordered_map<const clang::Decl*, unsigned> held_;  ///< By variables, and by the results of functions.
    bool hasGrown_ = true;
};

}  // namespace clcheck
