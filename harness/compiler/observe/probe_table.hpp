#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// Numbers the probes of a traced kernel, and describes for the host what each one reads and what guards it.
class ProbeTable {
public:
    explicit ProbeTable(Rewriter& rewriter) : rewriter_(rewriter), probes_(rewriter.result.probes) {}

    [[nodiscard]] Probe& operator[](unsigned probe) { return probes_[probe]; }
    /// Whether it is only ever set whole and by name, so that the host knows its value from its last store.
    [[nodiscard]] bool isPlain(const clang::VarDecl* variable) const;
    /// The plain variable that an lvalue is, or null.
    [[nodiscard]] const clang::VarDecl* plainVariableOf(const clang::Expr* place) const;

    /// A load, a condition or a returned value.
    unsigned addValue(ProbeKind kind, const clang::Expr* value);
    unsigned addStore(const clang::Expr* place);
    /// An initialiser or a parameter.
    unsigned addVariable(const clang::VarDecl* variable);
    unsigned addCall(const clang::CallExpr* call);

    /// Once all probes are known.
    void link();

private:
    unsigned add(ProbeKind kind, const void* key, const clang::Expr* root);
    [[nodiscard]] unsigned find(ProbeKind kind, const void* key) const;
    [[nodiscard]] unsigned numberOf(const clang::FunctionDecl* function) const;
    unsigned numberOf(const clang::VarDecl* variable);
    [[nodiscard]] std::string quote(const clang::Stmt* node) const;
    [[nodiscard]] unsigned guardOf(const clang::Stmt* node) const;
    void addOperands(unsigned probe, const clang::Stmt* node, ProbeOperand role);
    void addOperandsWithin(unsigned probe, const clang::Stmt* node, ProbeOperand role);
    void linkOperands(unsigned probe);

    Rewriter& rewriter_;
    std::vector<Probe>& probes_;
    std::vector<const clang::Expr*> roots_;  ///< By probe, the expression that it evaluates, if any.
    std::set<unsigned> initializers_;
    std::map<std::pair<ProbeKind, const void*>, unsigned> numbers_;
    std::map<const clang::VarDecl*, unsigned> variables_;
};

}  // namespace clcheck
