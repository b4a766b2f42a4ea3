#pragma once

#include <unordered_map>
#include <unordered_set>

#include "compiler/analysis/ast_queries.hpp"
#include "compiler/analysis/builtins.hpp"
#include "core/protocol/residue.hpp"

namespace clcheck {

struct VariableFacts {
    std::vector<const clang::Expr*> changes;  ///< Assignments, ++ and -- of it or of a part of it.
    std::vector<const clang::DeclRefExpr*> uses;
    const clang::Stmt* declaration = nullptr;  ///< Null for parameters and file-scope variables.
    bool addressTaken = false;
    bool mayLackInitializer = false;  ///< A jump can pass over its declaration, or its initialiser names it.
};

/// One kernel and the functions that it reaches, indexed.
class KernelCode {
public:
    /// Throws Unsupported for recursion and blocks.
    /// `shufflesWait` is for a driver that makes shuffles out of barriers, so that all work-items must reach them.
    explicit KernelCode(const clang::FunctionDecl* kernel, bool shufflesWait = false);

    [[nodiscard]] const clang::ASTContext& context() const { return kernel_->getASTContext(); }
    [[nodiscard]] const clang::FunctionDecl* kernel() const { return kernel_; }
    /// Callees come before their callers, so the kernel is last.
    [[nodiscard]] const std::vector<const clang::FunctionDecl*>& functions() const { return functions_; }
    [[nodiscard]] bool reaches(const clang::FunctionDecl* function) const { return callers_.contains(function); }
    [[nodiscard]] const std::vector<const clang::CallExpr*>& callsOf(const clang::FunctionDecl* function) const {
        return callers_.at(function);
    }
    void forEachNode(const std::function<void(const clang::Stmt*)>& visit) const;
    [[nodiscard]] bool uses(BuiltinKind kind) const { return builtins_.contains(kind); }
    [[nodiscard]] bool hasGoto() const { return hasGoto_; }

    [[nodiscard]] const clang::Stmt* parent(const clang::Stmt* node) const;
    /// The nearest ancestor that is not a pair of parentheses.
    [[nodiscard]] const clang::Stmt* user(const clang::Stmt* node) const;
    [[nodiscard]] bool encloses(const clang::Stmt* outer, const clang::Stmt* node) const;
    [[nodiscard]] SiteKey keyOf(const clang::Expr* node, Rule rule) const {
        return siteKey(ancestry_.at(node->IgnoreParens()).entered, rule);
    }
    [[nodiscard]] bool isValueUsed(const clang::Expr* expression) const;
    /// The loop or switch that a break or continue leaves.
    [[nodiscard]] const clang::Stmt* jumpTarget(const clang::Stmt* jump) const;
    /// The variables into whose scope a goto or a switch can lead without passing their declaration.
    [[nodiscard]] std::vector<const clang::VarDecl*> variablesSkippedBy(const clang::Stmt* jump) const;
    /// The team that must reach this call of a built-in.
    [[nodiscard]] Team teamOf(const clang::Stmt* node) const;
    /// The widest team that must reach any call within the node, also through the user's functions.
    [[nodiscard]] Team teamWithin(const clang::Stmt* node) const;
    /// Whether a barrier, or another call at which work-items wait for each other, can run within the node.
    [[nodiscard]] bool hasBarrier(const clang::Stmt* node) const { return teams_.contains(node); }

    [[nodiscard]] const VariableFacts& facts(const clang::VarDecl* variable) const;
    /// A private variable that is only ever reached by its name.
    [[nodiscard]] bool isPlainVariable(const clang::VarDecl* variable) const;
    /// A plain variable that keeps the value it was declared or called with.
    [[nodiscard]] bool isFixed(const clang::VarDecl* variable) const;
    [[nodiscard]] bool isKernelParameter(const clang::VarDecl* variable) const;
    /// What the calls pass for a parameter of a helper.
    [[nodiscard]] std::vector<const clang::Expr*> argumentsFor(const clang::ParmVarDecl* parameter) const;

private:
    /// Tells whether one node encloses another without a walk up, which is long in a long expression.
    struct Ancestry {
        const clang::Stmt* root = nullptr;
        std::size_t entered = 0;
        std::size_t left = 0;
    };

    void addFunction(const clang::FunctionDecl* function);
    void index(const clang::Stmt* node, const clang::Stmt* parent);
    void noteMissingInitializers(const clang::Stmt* node);
    void noteVariables(const clang::Stmt* node);

    const clang::FunctionDecl* kernel_;
    bool shufflesWait_;
    std::vector<const clang::FunctionDecl*> functions_;
    std::unordered_map<const clang::FunctionDecl*, std::vector<const clang::CallExpr*>> callers_;
    std::unordered_map<const clang::Stmt*, const clang::Stmt*> parents_;
    std::unordered_map<const clang::Stmt*, Ancestry> ancestry_;
    std::size_t visits_ = 0;
    std::unordered_map<const clang::Stmt*, Team> teams_;
    std::unordered_map<const clang::VarDecl*, VariableFacts> variables_;
    std::set<BuiltinKind> builtins_;
    bool hasGoto_ = false;
};

}  // namespace clcheck
