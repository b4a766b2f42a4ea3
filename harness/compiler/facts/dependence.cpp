#include "compiler/facts/dependence.hpp"

namespace clcheck {

const clang::VarDecl* registerVariable(const KernelCode& code, const clang::Expr* place) {
    const clang::VarDecl* variable = rootVariable(place);
    return code.isPlainVariable(variable) && !variable->getType()->isArrayType() ? variable : nullptr;
}

Dependence::Dependence(const KernelCode& code) : code_(code) {
    constexpr int mostRounds = 8;
    for (int round = 0; round < mostRounds && hasGrown_; ++round) {
        hasGrown_ = false;
        for (const clang::FunctionDecl* function : code.functions()) {
            forEachNode(function->getBody(), [&](const clang::Stmt* node) { spread(node, function); });
        }
    }
}

void Dependence::add(const clang::Decl* holder, unsigned sources) {
    unsigned& known = held_[holder];
    hasGrown_ = hasGrown_ || (sources & ~known) != 0;
    known |= sources;
}

void Dependence::spread(const clang::Stmt* node, const clang::FunctionDecl* function) {
    for (const clang::VarDecl* variable : declaredVariables(node)) {
        add(variable, variable->getType()->isArrayType() ? 0 : of(variable->getInit()));
    }
    if (const clang::Expr* place = changedPlace(node); place != nullptr && registerVariable(code_, place) != nullptr) {
        add(rootVariable(place), of(node));
    } else if (const clang::FunctionDecl* callee = calledDefinition(node)) {
        for (unsigned index = 0; index < callee->getNumParams(); ++index) {
            add(callee->getParamDecl(index), of(cast<clang::CallExpr>(node)->getArg(index)));
        }
    } else if (isa<clang::ReturnStmt>(node)) {
        add(function, of(node));
    }
}

unsigned Dependence::of(const clang::Stmt* node) const {
    if (node == nullptr) {
        return 0;
    }
    const auto* name = dyn_cast<clang::DeclRefExpr>(node);
    if (const clang::Decl* holder = name != nullptr ? name->getDecl() : calledDefinition(node)) {
        const auto known = held_.find(holder);
        return known == held_.end() ? 0 : known->second;
    }
    const Builtin builtin = builtinOf(node);
    if (builtin.name.starts_with("get_") && builtin.name.ends_with("_id") && builtin.name != "get_group_id") {
        return builtin.name.starts_with("get_global") ? GlobalId : LocalId;
    }
    unsigned sources = 0;
    for (const clang::Stmt* child : evaluatedChildren(node)) {
        sources |= of(child);
    }
    const clang::Expr* place = readPlace(node);
    const bool loads = (place != nullptr && registerVariable(code_, place) == nullptr) ||
                       builtin.kind == BuiltinKind::VectorLoad || builtin.kind == BuiltinKind::ImageRead;
    if (loads) {
        return (sources & Own) != 0 ? OwnData : SharedData;
    }
    return builtin.kind == BuiltinKind::Atomic ? OwnData : sources;
}

}  // namespace clcheck
