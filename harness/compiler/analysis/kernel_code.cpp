#include "compiler/analysis/kernel_code.hpp"

#include <algorithm>

namespace clcheck {

KernelCode::KernelCode(const clang::FunctionDecl* kernel, bool shufflesWait)
    : kernel_(kernel), shufflesWait_(shufflesWait) {
    addFunction(kernel);
    forEachNode([&](const clang::Stmt* node) { noteMissingInitializers(node); });
}

void KernelCode::addFunction(const clang::FunctionDecl* function) {
    if (!callers_.try_emplace(function).second) {
        if (std::ranges::find(functions_, function) == functions_.end()) {
            throw Unsupported(fmt::format("`{}` is recursive", function->getNameAsString()), function->getLocation());
        }
        return;
    }
    index(function->getBody(), nullptr);
    functions_.push_back(function);
}

void KernelCode::index(const clang::Stmt* node, const clang::Stmt* parent) {
    if (isa<clang::BlockExpr>(node)) {
        throw Unsupported("it uses a block", node->getBeginLoc());
    }
    parents_[node] = parent;
    ancestry_[node] = {.root = parent == nullptr ? node : ancestry_.at(parent).root, .entered = visits_++};
    noteVariables(node);
    hasGoto_ = hasGoto_ || isa<clang::GotoStmt>(node);
    builtins_.insert(builtinOf(node).kind);
    Team team = teamOf(node);
    if (const clang::FunctionDecl* callee = calledDefinition(node)) {
        addFunction(callee);
        callers_[callee].push_back(cast<clang::CallExpr>(node));
        team = teamWithin(callee->getBody());
    }
    for (const clang::Stmt* child : evaluatedChildren(node)) {
        index(child, node);
        team = std::max(team, teamWithin(child));
    }
    ancestry_[node].left = visits_++;
    if (team != Team::None) {
        teams_[node] = team;
    }
}

Team KernelCode::teamOf(const clang::Stmt* node) const {
    const Builtin builtin = builtinOf(node);
    const bool isShuffle = builtin.kind == BuiltinKind::Collective && builtin.name.find("shuffle") != std::string::npos;
    return shufflesWait_ && isShuffle ? Team::SubGroup : builtin.team;
}

Team KernelCode::teamWithin(const clang::Stmt* node) const {
    const auto found = teams_.find(node);
    return found == teams_.end() ? Team::None : found->second;
}

void KernelCode::noteVariables(const clang::Stmt* node) {
    const auto noteAddress = [&](const clang::Expr* place) {
        if (const clang::VarDecl* variable = rootVariable(place)) {
            variables_[variable].addressTaken = true;
        }
    };
    if (const clang::Expr* place = changedPlace(node)) {
        if (const clang::VarDecl* variable = rootVariable(place)) {
            variables_[variable].changes.push_back(cast<clang::Expr>(node));
        }
    } else if (const auto* name = dyn_cast<clang::DeclRefExpr>(node);
               name != nullptr && namedVariable(name) != nullptr) {
        variables_[namedVariable(name)].uses.push_back(name);
    } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(node);
               unary != nullptr && unary->getOpcode() == clang::UO_AddrOf) {
        noteAddress(unary->getSubExpr());
    } else if (const auto* decay = dyn_cast<clang::ImplicitCastExpr>(node);
               decay != nullptr && decay->getCastKind() == clang::CK_ArrayToPointerDecay) {
        if (!isa<clang::ArraySubscriptExpr>(user(decay))) {
            noteAddress(decay->getSubExpr());
        }
    }
    for (const clang::VarDecl* variable : declaredVariables(node)) {
        variables_[variable].declaration = node;
    }
}

void KernelCode::noteMissingInitializers(const clang::Stmt* node) {
    for (const clang::VarDecl* variable : variablesSkippedBy(node)) {
        variables_[variable].mayLackInitializer = true;
    }
    for (const clang::VarDecl* variable : declaredVariables(node)) {
        if (initializerNamesItself(variable)) {
            variables_[variable].mayLackInitializer = true;
        }
    }
}

std::vector<const clang::VarDecl*> KernelCode::variablesSkippedBy(const clang::Stmt* jump) const {
    std::vector<const clang::Stmt*> labels;
    if (const auto* toLabel = dyn_cast<clang::GotoStmt>(jump)) {
        labels.push_back(toLabel->getLabel()->getStmt());
    } else if (const auto* selection = dyn_cast<clang::SwitchStmt>(jump)) {
        for (const auto* label = selection->getSwitchCaseList(); label != nullptr; label = label->getNextSwitchCase()) {
            labels.push_back(label);
        }
    }
    const auto inScopeAt = [&](const clang::Stmt* node) {
        std::vector<const clang::VarDecl*> variables;
        for (const clang::Stmt* outer = parent(node); outer != nullptr; node = outer, outer = parent(outer)) {
            for (auto earlier = outer->child_begin(); earlier != outer->child_end() && *earlier != node; ++earlier) {
                std::ranges::copy(declaredVariables(*earlier), std::back_inserter(variables));
            }
        }
        return variables;
    };
    std::vector<const clang::VarDecl*> skipped;
    std::set<const clang::VarDecl*> known;
    if (!labels.empty()) {
        std::ranges::copy(inScopeAt(jump), std::inserter(known, known.end()));
    }
    for (const clang::Stmt* label : labels) {
        std::ranges::copy_if(inScopeAt(label), std::back_inserter(skipped),
                             [&](const clang::VarDecl* variable) { return known.insert(variable).second; });
    }
    return skipped;
}

void KernelCode::forEachNode(const std::function<void(const clang::Stmt*)>& visit) const {
    for (const clang::FunctionDecl* function : functions_) {
        clcheck::forEachNode(function->getBody(), visit);
    }
}

const clang::Stmt* KernelCode::parent(const clang::Stmt* node) const {
    const auto found = parents_.find(node);
    return found == parents_.end() ? nullptr : found->second;
}

const clang::Stmt* KernelCode::user(const clang::Stmt* node) const {
    do {
        node = parent(node);
    } while (node != nullptr && isa<clang::ParenExpr>(node));
    return node;
}

bool KernelCode::encloses(const clang::Stmt* outer, const clang::Stmt* node) const {
    const auto around = ancestry_.find(outer);
    const auto within = ancestry_.find(node);
    if (around == ancestry_.end() || within == ancestry_.end()) {
        return node != nullptr && node == outer;
    }
    return around->second.root == within->second.root && around->second.entered <= within->second.entered &&
           within->second.left <= around->second.left;
}

bool KernelCode::isValueUsed(const clang::Expr* expression) const {
    const clang::Stmt* consumer = user(expression);
    if (const auto* conversion = dyn_cast_or_null<clang::CastExpr>(consumer)) {
        return conversion->getCastKind() != clang::CK_ToVoid;
    }
    if (const auto* comma = dyn_cast_or_null<clang::BinaryOperator>(consumer); comma != nullptr && comma->isCommaOp()) {
        return comma->getRHS()->IgnoreParens() == expression && isValueUsed(comma);
    }
    if (consumer == nullptr) {
        return true;
    }
    if (const auto loop = asLoop(consumer)) {
        return encloses(loop->condition, expression);
    }
    if (const auto* branch = dyn_cast<clang::IfStmt>(consumer)) {
        return encloses(branch->getCond(), expression);
    }
    if (isa<clang::CompoundStmt>(consumer)) {
        return dyn_cast_or_null<clang::StmtExpr>(parent(consumer)) != nullptr;
    }
    return !isa<clang::SwitchCase, clang::LabelStmt>(consumer);
}

const clang::Stmt* KernelCode::jumpTarget(const clang::Stmt* jump) const {
    const clang::Stmt* target = jump;
    while (target != nullptr && !asLoop(target) && !(isa<clang::SwitchStmt>(target) && isa<clang::BreakStmt>(jump))) {
        target = parent(target);
    }
    return target;
}

const VariableFacts& KernelCode::facts(const clang::VarDecl* variable) const {
    static const VariableFacts none;
    const auto found = variables_.find(variable);
    return found == variables_.end() ? none : found->second;
}

bool KernelCode::isPlainVariable(const clang::VarDecl* variable) const {
    return variable != nullptr && variable->hasLocalStorage() &&
           spaceOf(variable->getType()) == AddressSpace::Private && !facts(variable).addressTaken;
}

bool KernelCode::isFixed(const clang::VarDecl* variable) const {
    return isPlainVariable(variable) && facts(variable).changes.empty() &&
           (isa<clang::ParmVarDecl>(variable) || (variable->hasInit() && !facts(variable).mayLackInitializer));
}

bool KernelCode::isKernelParameter(const clang::VarDecl* variable) const {
    return isa<clang::ParmVarDecl>(variable) && variable->getDeclContext() == kernel_;
}

std::vector<const clang::Expr*> KernelCode::argumentsFor(const clang::ParmVarDecl* parameter) const {
    std::vector<const clang::Expr*> arguments;
    for (const clang::CallExpr* call : callsOf(cast<clang::FunctionDecl>(parameter->getDeclContext()))) {
        arguments.push_back(call->getArg(parameter->getFunctionScopeIndex()));
    }
    return arguments;
}

}  // namespace clcheck
