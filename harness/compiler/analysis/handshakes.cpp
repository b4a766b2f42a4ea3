#include "compiler/analysis/handshakes.hpp"

#include <algorithm>

#include "compiler/analysis/accesses.hpp"
#include "compiler/analysis/synchronization.hpp"

namespace clcheck {
namespace {

// Past this, as with a goto, any node may run at any time.
constexpr std::size_t mostSteps = 1'000'000;

bool synchronizesAsOpenCl1(const KernelCode& code) {
    bool found = false;
    code.forEachNode([&](const clang::Stmt* node) { found = found || synchronizationOf(code, node).isOfOpenCl1; });
    return found;
}

}  // namespace

Handshakes::Handshakes(const KernelCode& code) {
    if (!code.uses(BuiltinKind::Atomic) || !synchronizesAsOpenCl1(code)) {
        return;
    }
    walk(code.kernel()->getBody(), nullptr);
    if (code.hasGoto() || steps_ > mostSteps) {
        periods_.clear();
    }
    std::vector<const clang::CallExpr*> atomics;
    std::vector<Period> fences;
    code.forEachNode([&](const clang::Stmt* node) {
        const BuiltinKind kind = builtinOf(node).kind;
        const Synchronization own = synchronizationOf(code, node);
        if (kind == BuiltinKind::Atomic && builtinOf(node).name != "atomic_init") {
            atomics.push_back(cast<clang::CallExpr>(node));
        } else if (kind == BuiltinKind::Fence && (own.acquires || own.releases)) {
            fences.push_back(periodOf(node));
        }
    });
    for (const clang::CallExpr* atomic : atomics) {
        const Period period = periodOf(atomic);
        const Synchronization own = synchronizationOf(code, atomic);
        if (own.releases) {
            lastRelease_ = std::max(lastRelease_, period.last);
        }
        // OpenCL 1.x has no acquire, and code that is written for it seldom has a fence in its place.
        bool acquires = own.isOfOpenCl1 || own.acquires;
        for (const Period& fence : fences) {
            acquires = acquires || fence.last > period.first;
            if (atomicWrites(atomic) && fence.first < period.last) {
                lastRelease_ = std::max(lastRelease_, std::min(fence.last, period.last));
            }
        }
        if (acquires && !atomic->getType()->isVoidType() && code.isValueUsed(atomic)) {
            firstAcquire_ = std::min(firstAcquire_, period.first);
        }
    }
}

bool Handshakes::mayBeReleased(const clang::Stmt* access) const {
    return periodOf(access).first < lastRelease_;
}

bool Handshakes::mayFollowAcquire(const clang::Stmt* access) const {
    return periodOf(access).last > firstAcquire_;
}

Handshakes::Period Handshakes::periodOf(const clang::Stmt* node) const {
    const auto found = periods_.find(node);
    return found == periods_.end() ? Period{} : found->second;
}

void Handshakes::extend(const clang::Stmt* node, Period period) {
    Period& known = periods_.try_emplace(node, period).first->second;
    known = {std::min(known.first, period.first), std::max(known.last, period.last)};
}

void Handshakes::walk(const clang::Stmt* node, std::vector<const clang::Stmt*>* inLoop) {
    if (steps_ > mostSteps) {
        return;
    }
    const std::size_t start = steps_;
    std::vector<const clang::Stmt*> repeated;
    inLoop = inLoop == nullptr && asLoop(node) ? &repeated : inLoop;
    for (const clang::Stmt* child : evaluatedChildren(node)) {
        walk(child, inLoop);
    }
    if (const clang::FunctionDecl* callee = calledDefinition(node)) {
        walk(callee->getBody(), inLoop);
    }
    ++steps_;
    extend(node, {steps_, steps_});
    // A store comes after the value that is stored.
    if (const clang::Expr* place = changedPlace(node)) {
        extend(place, {steps_, steps_});
    }
    if (inLoop != nullptr) {
        inLoop->push_back(node);
    }
    for (const clang::Stmt* part : repeated) {
        extend(part, {start, steps_});
    }
}

}  // namespace clcheck
