#include "compiler/analysis/taint_flow.hpp"

#include <algorithm>

#include "compiler/analysis/image_plan.hpp"

namespace clcheck {
namespace {

bool hasSubscriptedUse(const KernelCode& code, const clang::VarDecl* variable) {
    return std::ranges::any_of(code.facts(variable).uses, [&](const clang::Expr* use) {
        const clang::Stmt* outer = code.user(use);
        while (isa<clang::ExtVectorElementExpr>(outer)) {
            outer = code.user(outer);
        }
        return isa<clang::ArraySubscriptExpr>(outer);
    });
}

}  // namespace

TaintFlow::TaintFlow(const KernelCode& code, const PointsTo& pointsTo, ObjectTable& objects,
                     const std::map<unsigned, Object>& images)
    : code_(code), pointsTo_(pointsTo), objects_(objects), images_(images) {
    while (std::exchange(hasChanged_, false)) {
        known_.clear();
        for (const clang::FunctionDecl* function : code.functions()) {
            forEachNode(function->getBody(), [&](const clang::Stmt* node) { spread(node, function); });
        }
    }
}

bool TaintFlow::hasTaintVariable(const clang::VarDecl* variable) const {
    const auto id = objects_.ofVariable(variable);
    return provenance_.contains(variable) && !(id && objects_[*id].hasWrittenMap);
}

void TaintFlow::spread(const clang::Stmt* node, const clang::FunctionDecl* function) {
    for (const clang::VarDecl* variable : declaredVariables(node)) {
        taintVariable(variable, variable->getInit());
    }
    const auto* assignment = dyn_cast<clang::BinaryOperator>(node);
    if (assignment != nullptr && assignment->isAssignmentOp() && reaches(assignment->getRHS())) {
        if (const clang::VarDecl* variable = rootVariable(assignment->getLHS())) {
            taintVariable(variable, assignment->isCompoundAssignmentOp() ? assignment : assignment->getRHS());
        } else {
            taintObjects(pointsTo_.ofPlace(assignment->getLHS()));
        }
    } else if (const clang::FunctionDecl* callee = calledDefinition(node)) {
        for (const clang::ParmVarDecl* parameter : callee->parameters()) {
            taintVariable(parameter, cast<clang::CallExpr>(node)->getArg(parameter->getFunctionScopeIndex()));
        }
    } else if (const auto* call = dyn_cast<clang::CallExpr>(node)) {
        spreadThroughBuiltin(call);
    } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(node); exit != nullptr && reaches(exit->getRetValue())) {
        hasChanged_ = results_.insert(function).second || hasChanged_;
    }
}

void TaintFlow::spreadThroughBuiltin(const clang::CallExpr* call) {
    const BuiltinKind kind = builtinOf(call).kind;
    if ((kind == BuiltinKind::VectorStore && reaches(call->getArg(0))) ||
        (kind == BuiltinKind::SecondResult && reaches(call))) {
        taintObjects(pointsTo_.ofPointer(call->getArg(call->getNumArgs() - 1)));
    }
}

void TaintFlow::taintVariable(const clang::VarDecl* variable, const clang::Expr* value) {
    if (!reaches(value)) {
        return;
    }
    const clang::QualType type = variable->getType();
    // Only a map can keep the lanes of a copied vector unwritten, so that they are reported where they are named.
    const clang::Expr* source = loadedPlace(value);
    const bool takesWhole =
        value->getType()->isVectorType() && (calledDefinition(value->IgnoreParens()) != nullptr ||
                                             (source != nullptr && isMapped(pointsTo_.ofPlace(source))));
    if (code_.isPlainVariable(variable) &&
        (type->isScalarType() || (type->isVectorType() && !takesWhole && !hasSubscriptedUse(code_, variable)))) {
        hasChanged_ = provenance_.insert(variable).second || hasChanged_;
    } else if (const auto id = objects_.ofVariable(variable)) {
        taintObjects({.objects = {*id}});
    }
}

void TaintFlow::taintObjects(const Targets& targets) {
    for (const unsigned id : targets.objects) {
        Object& object = objects_[id];
        if (object.isVariable() && object.space == AddressSpace::Private && object.isRead && !object.hasUnknownAccess) {
            hasChanged_ = !std::exchange(object.hasWrittenMap, true) || hasChanged_;
        }
    }
}

bool TaintFlow::isMapped(const Targets& targets) const {
    return std::ranges::any_of(targets.objects, [&](unsigned id) { return objects_[id].hasWrittenMap; });
}

bool TaintFlow::reachesPlace(const clang::Expr* place) const {
    const clang::Expr* root = place;
    while (enclosingPlace(root) != nullptr) {
        root = enclosingPlace(root);
    }
    if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(root)) {
        return reaches(literal->getInitializer());
    }
    return root->isPRValue() ? reaches(root)
                             : provenance_.contains(rootVariable(place)) || isMapped(pointsTo_.ofPlace(place));
}

bool TaintFlow::reaches(const clang::Expr* value) const {
    if (value == nullptr || value->getType()->isVoidType()) {
        return false;
    }
    const auto found = known_.find(value);
    if (found != known_.end()) {
        return found->second;
    }
    const bool result = reachesUncached(value);
    return known_[value] = result;
}

bool TaintFlow::reachesUncached(const clang::Expr* value) const {
    if (const clang::Expr* place = readPlace(value)) {
        return reachesPlace(place);
    }
    if (const clang::Expr* place = changedPlace(value)) {
        const auto* binary = dyn_cast<clang::BinaryOperator>(value);
        const bool readsPlace = binary == nullptr || binary->isCompoundAssignmentOp();
        return (readsPlace && reachesPlace(place)) || (binary != nullptr && reaches(binary->getRHS()));
    }
    if (const clang::FunctionDecl* callee = calledDefinition(value)) {
        return results_.contains(callee);
    }
    const BuiltinKind builtin = builtinOf(value).kind;
    if (builtin == BuiltinKind::VectorLoad || builtin == BuiltinKind::Atomic || builtin == BuiltinKind::BlockRead) {
        const auto* call = cast<clang::CallExpr>(value);
        return isMapped(pointsTo_.ofPointer(call->getArg(builtin == BuiltinKind::VectorLoad ? 1 : 0)));
    }
    if (builtin == BuiltinKind::ImageRead) {
        return std::ranges::any_of(argumentsBehind(code_, cast<clang::CallExpr>(value)->getArg(0)),
                                   [&](unsigned argument) { return images_.at(argument).hasWrittenMap; });
    }
    const bool computes = builtin == BuiltinKind::None || builtin == BuiltinKind::Pure ||
                          builtin == BuiltinKind::Opaque || builtin == BuiltinKind::SecondResult ||
                          builtin == BuiltinKind::Collective;
    // What goes into the address of an lvalue is reported there.
    return computes && value->isPRValue() && std::ranges::any_of(evaluatedChildren(value), [&](const auto* child) {
               return reaches(dyn_cast<clang::Expr>(child));
           });
}

}  // namespace clcheck
