#include "compiler/analysis/shuffle_flow.hpp"

namespace clcheck {
namespace {

bool isNumeric(clang::QualType type) {
    return type->isArithmeticType() || type->isVectorType();
}

}  // namespace

bool isShuffle(const Builtin& builtin) {
    static const std::set<std::string_view> names{
        "sub_group_shuffle",          "sub_group_shuffle_xor",          "sub_group_shuffle_up",
        "sub_group_shuffle_down",     "intel_sub_group_shuffle",        "intel_sub_group_shuffle_xor",
        "intel_sub_group_shuffle_up", "intel_sub_group_shuffle_down",   "sub_group_rotate",
        "sub_group_clustered_rotate", "sub_group_non_uniform_broadcast"};
    return names.contains(builtin.name);
}

bool passesValuesOn(const Builtin& builtin) {
    const auto has = [&](const char* part) { return builtin.name.find(part) != std::string::npos; };
    return isShuffle(builtin) || (builtin.kind == BuiltinKind::Collective && !builtin.isForeign && !has("ballot") &&
                                  (has("_broadcast") || has("_reduce_") || has("_scan_")));
}

ShuffleFlow::ShuffleFlow(const KernelCode& code) : code_(code) {
    for (std::size_t known = SIZE_MAX; known != carriers_.size() + holders_.size();) {
        known = carriers_.size() + holders_.size();
        for (const clang::FunctionDecl* function : code.functions()) {
            spread(function->getBody(), function);
        }
    }
}

bool ShuffleFlow::mayMissShuffledLanes(const clang::Stmt* node) const {
    const clang::Expr* place = readPlace(node);
    return hasMixedVectors_ && place != nullptr && !isa<clang::DeclRefExpr>(place);
}

const clang::Decl* ShuffleFlow::holderReadBy(const clang::Stmt* node) {
    const clang::Expr* place = readPlace(node);
    return place != nullptr ? static_cast<const clang::Decl*>(rootVariable(place)) : calledDefinition(node);
}

bool ShuffleFlow::computes(const clang::Stmt* node) {
    const auto* value = dyn_cast_or_null<clang::Expr>(node);
    if (value == nullptr || !isNumeric(value->getType())) {
        return false;
    }
    if (const clang::Expr* place = readPlace(node)) {
        return isa<clang::CompoundLiteralExpr>(place);
    }
    if (isa<clang::CallExpr>(node)) {
        return builtinOf(node).kind == BuiltinKind::Pure;
    }
    return changedPlace(node) == nullptr && !isa<clang::StmtExpr>(node) &&
           (value->isPRValue() || isa<clang::CompoundLiteralExpr>(node));
}

void ShuffleFlow::flow(const clang::Expr* value, const clang::VarDecl* variable) {
    if (carries(value) && code_.isPlainVariable(variable) && isNumeric(variable->getType())) {
        holders_.insert(variable);
    }
}

void ShuffleFlow::spread(const clang::Stmt* node, const clang::FunctionDecl* function) {
    bool hasCarrier = false;
    for (const clang::Stmt* child : evaluatedChildren(node)) {
        spread(child, function);
        hasCarrier = hasCarrier || carries(child);
    }
    const Builtin builtin = builtinOf(node);
    if (isShuffle(builtin) || holds(holderReadBy(node)) ||
        (hasCarrier && (computes(node) || passesValuesOn(builtin)))) {
        carriers_.insert(node);
        hasMixedVectors_ = hasMixedVectors_ || isa<clang::InitListExpr>(node);
    }
    for (const clang::VarDecl* variable : declaredVariables(node)) {
        flow(variable->getInit(), variable);
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(node); binary != nullptr && binary->isAssignmentOp()) {
        flow(binary->getRHS(), namedVariable(binary->getLHS()));
    } else if (const clang::FunctionDecl* callee = calledDefinition(node)) {
        for (const clang::ParmVarDecl* parameter : callee->parameters()) {
            flow(cast<clang::CallExpr>(node)->getArg(parameter->getFunctionScopeIndex()), parameter);
        }
    } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(node); exit != nullptr && carries(exit->getRetValue())) {
        holders_.insert(function);
    }
}

}  // namespace clcheck
