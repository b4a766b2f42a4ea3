#include "compiler/analysis/phases.hpp"

namespace clcheck {
namespace {

bool fencesLocalMemory(const KernelCode& code, const clang::Stmt* node) {
    if (const Builtin builtin = builtinOf(node); builtin.kind != BuiltinKind::Barrier || builtin.team != Team::Group) {
        return false;
    }
    constexpr unsigned localFence = 1;
    const auto flags = constantInteger(code.context(), cast<clang::CallExpr>(node)->getArg(0));
    return flags && (flags->getZExtValue() & localFence) != 0;
}

}  // namespace

// A function's declaration stands for its entry, and its body for its exit.
Phases::Phases(const KernelCode& code, bool splits) : code_(code), splits_(splits) {
    for (const clang::FunctionDecl* function : code.functions()) {
        function_ = function;
        arrive(function->getBody(), walk(function->getBody(), arrive(function, open())));
    }
}

unsigned Phases::of(const clang::Stmt* node) const {
    return splits_ ? find(phases_.at(node)) : 0;
}

unsigned Phases::open() {
    joinedTo_.push_back(static_cast<unsigned>(joinedTo_.size()));
    return joinedTo_.back();
}

unsigned Phases::find(unsigned phase) const {
    while (joinedTo_[phase] != phase) {
        phase = joinedTo_[phase];
    }
    return phase;
}

unsigned Phases::join(unsigned first, unsigned second) {
    first = find(first);
    second = find(second);
    return joinedTo_[std::max(first, second)] = std::min(first, second);
}

unsigned Phases::arrive(const void* point, unsigned phase) {
    return join(points_.try_emplace(point, phase).first->second, phase);
}

unsigned Phases::walkExpression(const clang::Stmt* node, unsigned phase) {
    if (fencesLocalMemory(code_, node)) {
        forEachNode(node, [&](const clang::Stmt* part) { phases_[part] = phase; });
        return open();
    }
    // The order within an expression is open, so all that it can reach is one phase.
    forEachNode(node, [&](const clang::Stmt* part) {
        phases_[part] = phase;
        if (const clang::FunctionDecl* callee = calledDefinition(part)) {
            arrive(callee, phase);
            if (part != node) {
                arrive(callee->getBody(), phase);
            }
        }
    });
    const clang::FunctionDecl* callee = calledDefinition(node);
    return callee != nullptr ? arrive(callee->getBody(), open()) : phase;
}

unsigned Phases::walkLoop(const clang::Stmt* node, const Loop& loop, unsigned phase) {
    const unsigned head = arrive(node, walk(loop.start, phase));
    join(head, walk(loop.condition, head));
    join(head, walk(loop.step, join(head, walk(loop.body, head))));
    return head;
}

unsigned Phases::walk(const clang::Stmt* node, unsigned phase) {
    if (node == nullptr) {
        return phase;
    }
    phases_[node] = phase;
    if (isa<clang::Expr>(node)) {
        return walkExpression(node, phase);
    }
    if (const auto loop = asLoop(node)) {
        return walkLoop(node, *loop, phase);
    }
    if (const auto* branch = dyn_cast<clang::IfStmt>(node)) {
        phase = walk(branch->getCond(), phase);
        return join(walk(branch->getThen(), phase), walk(branch->getElse(), phase));
    }
    if (const auto* selection = dyn_cast<clang::SwitchStmt>(node)) {
        phase = arrive(node, walk(selection->getCond(), phase));
        for (const auto* label = selection->getSwitchCaseList(); label != nullptr; label = label->getNextSwitchCase()) {
            arrive(label, phase);
        }
        return join(phase, walk(selection->getBody(), phase));
    }
    if (isa<clang::SwitchCase, clang::LabelStmt>(node)) {
        arrive(node, phase);
    }
    for (const clang::Stmt* child : evaluatedChildren(node)) {
        phase = walk(child, phase);
    }
    if (isa<clang::BreakStmt, clang::ContinueStmt>(node)) {
        arrive(code_.jumpTarget(node), phase);
    } else if (const auto* jump = dyn_cast<clang::GotoStmt>(node)) {
        arrive(jump->getLabel()->getStmt(), phase);
    } else if (isa<clang::ReturnStmt>(node)) {
        arrive(function_->getBody(), phase);
    }
    return phase;
}

}  // namespace clcheck
