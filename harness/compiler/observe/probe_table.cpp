#include "compiler/observe/probe_table.hpp"

#include "compiler/observe/conditions.hpp"
#include "compiler/observe/makings.hpp"

namespace clcheck {
namespace {

/// The array, vector or struct that an lvalue is a part of, or the pointer that leads to it.
const clang::VarDecl* holderOf(const clang::Expr* place) {
    while (const clang::Expr* outer = enclosingPlace(place)) {
        place = outer;
    }
    const clang::Expr* pointer = dereferencedPointer(place);
    return namedVariable(pointer != nullptr ? pointer : place);
}

bool mayBeSkipped(const clang::Stmt* node, const clang::Stmt* child) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    const bool chooses = isa<clang::AbstractConditionalOperator>(node) || (binary != nullptr && binary->isLogicalOp());
    return !isa<clang::Expr>(node) || (chooses && child != *node->child_begin());
}

}  // namespace

bool ProbeTable::isPlain(const clang::VarDecl* variable) const {
    return rewriter_.code.isPlainVariable(variable) && variable->getType()->isScalarType() &&
           (!variable->getType()->isPointerType() || rewriter_.pointsTo.isFollowed(variable));
}

const clang::VarDecl* ProbeTable::plainVariableOf(const clang::Expr* place) const {
    const clang::VarDecl* variable = isa<clang::DeclRefExpr>(place) ? namedVariable(place) : nullptr;
    return isPlain(variable) ? variable : nullptr;
}

unsigned ProbeTable::numberOf(const clang::FunctionDecl* function) const {
    const auto& functions = rewriter_.code.functions();
    return static_cast<unsigned>(std::ranges::find(functions, function) - functions.begin());
}

unsigned ProbeTable::numberOf(const clang::VarDecl* variable) {
    return variable == nullptr ? 0 : variables_.try_emplace(variable, variables_.size() + 1).first->second;
}

std::string ProbeTable::quote(const clang::Stmt* node) const {
    constexpr unsigned longest = 200;
    const Span span = rewriter_.plan.tree.span(node);
    const std::string text =
        onOneLine(rewriter_.plan.tree.text(Span{span.begin, std::min(span.end, span.begin + longest)}));
    return span.end - span.begin > longest ? text + " ..." : text;
}

unsigned ProbeTable::find(ProbeKind kind, const void* key) const {
    const auto found = numbers_.find({kind, key});
    return found == numbers_.end() ? noProbe : found->second;
}

unsigned ProbeTable::add(ProbeKind kind, const void* key, const clang::Expr* root) {
    const auto [entry, isNew] = numbers_.try_emplace({kind, key}, probes_.size());
    if (isNew) {
        roots_.push_back(root);
        probes_.push_back({.kind = kind,
                           .location = root == nullptr ? Location{} : rewriter_.plan.tree.locate(root),
                           .text = root == nullptr ? "" : quote(root),
                           .function = numberOf(rewriter_.scope.function)});
    }
    return entry->second;
}

unsigned ProbeTable::addValue(ProbeKind kind, const clang::Expr* value) {
    return add(kind, value, value);
}

unsigned ProbeTable::addStore(const clang::Expr* place) {
    const clang::Stmt* user = rewriter_.code.user(place);
    const bool isAssigned = user != nullptr && changedPlace(user) == place;
    const unsigned probe = add(ProbeKind::Store, place, isAssigned ? cast<clang::Expr>(user) : place);
    probes_[probe].target = isAssigned ? quote(place) : "";
    probes_[probe].variable = numberOf(plainVariableOf(place));
    if (const clang::VarDecl* holder = holderOf(place)) {
        probes_[probe].declaration = rewriter_.plan.tree.locate(holder->getLocation());
    }
    return probe;
}

unsigned ProbeTable::addVariable(const clang::VarDecl* variable) {
    const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable);
    const unsigned number = parameter != nullptr ? add(ProbeKind::Parameter, variable, nullptr)
                                                 : add(ProbeKind::Store, variable, variable->getInit());
    Probe& probe = probes_[number];
    probe.target = variable->getNameAsString();
    probe.text = parameter != nullptr ? probe.target : probe.target + " = " + quote(variable->getInit());
    probe.location = probe.declaration = rewriter_.plan.tree.locate(variable->getLocation());
    probe.variable = numberOf(isPlain(variable) ? variable : nullptr);
    probe.position = parameter != nullptr ? parameter->getFunctionScopeIndex() : 0;
    initializers_.insert(number);
    return number;
}

unsigned ProbeTable::addCall(const clang::CallExpr* call) {
    std::vector<ProbeOperand> arguments;
    for (const clang::Expr* argument : call->arguments()) {
        arguments.push_back({addValue(ProbeKind::CallArgument, argument)});
    }
    const unsigned probe = addValue(ProbeKind::Call, call);
    probes_[probe].function = numberOf(calledDefinition(call));
    probes_[probe].operands = std::move(arguments);
    return probe;
}

unsigned ProbeTable::guardOf(const clang::Stmt* node) const {
    for (const clang::Stmt* outer = rewriter_.code.parent(node); outer != nullptr;
         node = outer, outer = rewriter_.code.parent(node)) {
        const clang::Expr* condition = isa<clang::Expr>(outer) ? nullptr : decidingValueOf(outer);
        const auto loop = asLoop(outer);
        if (condition != nullptr && !rewriter_.code.encloses(node, condition) && !(loop && loop->start == node)) {
            return find(ProbeKind::Condition, condition);
        }
    }
    return noProbe;
}

void ProbeTable::addOperands(unsigned probe, const clang::Stmt* node, ProbeOperand role) {
    const clang::Expr* changed = changedPlace(node);
    for (const unsigned source : {find(ProbeKind::Condition, node), find(ProbeKind::Store, changed),
                                  find(ProbeKind::Load, node), find(ProbeKind::Call, node)}) {
        if (source != noProbe && source != probe && role.probe == noProbe) {
            role.probe = source;
        }
    }
    const auto* name = dyn_cast<clang::DeclRefExpr>(node);
    const clang::VarDecl* variable = name == nullptr ? nullptr : plainVariableOf(name);
    if (role.probe == noProbe && variable == nullptr) {
        addOperandsWithin(probe, node, role);
        return;
    }
    role.variable = role.probe == noProbe ? numberOf(variable) : 0;
    auto& operands = probes_[probe].operands;
    const auto same = std::ranges::find_if(
        operands, [&](const ProbeOperand& known) { return role.variable != 0 && known.variable == role.variable; });
    if (same == operands.end()) {
        operands.push_back(role);
    } else {
        same->isAddress = same->isAddress && role.isAddress;
    }
}

void ProbeTable::addOperandsWithin(unsigned probe, const clang::Stmt* node, ProbeOperand role) {
    for (const clang::Stmt* child : evaluatedChildren(node)) {
        addOperands(probe, child,
                    {.isAddress = role.isAddress, .isConditional = role.isConditional || mayBeSkipped(node, child)});
    }
}

void ProbeTable::linkOperands(unsigned probe) {
    const clang::Expr* root = roots_[probe];
    const ProbeKind kind = probes_[probe].kind;
    if (kind == ProbeKind::Load) {
        addOperandsWithin(probe, root, {.isAddress = true});
    } else if (kind != ProbeKind::Store || initializers_.contains(probe) ||
               builtinOf(root).kind == BuiltinKind::AsyncCopy) {
        addOperands(probe, root, {});
    } else if (const clang::Expr* place = changedPlace(root)) {
        const auto* binary = dyn_cast<clang::BinaryOperator>(root);
        const bool updates = binary == nullptr || binary->isCompoundAssignmentOp();
        if (updates) {
            addOperands(probe, place, {});
        }
        if (binary != nullptr) {
            addOperands(probe, binary->getRHS(), {});
        }
        if (!updates) {
            addOperandsWithin(probe, place, {.isAddress = true});
        }
    } else {
        addOperandsWithin(probe, root, {});
    }
}

void ProbeTable::link() {
    for (unsigned probe = 0; probe < probes_.size(); ++probe) {
        if (roots_[probe] != nullptr) {
            probes_[probe].guard = guardOf(roots_[probe]);
        }
        if (roots_[probe] != nullptr && probes_[probe].kind != ProbeKind::Call) {
            linkOperands(probe);
        }
    }
}

}  // namespace clcheck
