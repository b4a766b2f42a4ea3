#pragma once

#include <memory>

#include "compiler/rewrite/operation.hpp"

namespace clcheck {

class KernelEntry;

/// An access, before anything touches memory.
struct Guard {
    Place& place;
    AccessKind kind;
    std::vector<std::string> conditions;  ///< Unless all hold, a read gives zero and a write is dropped.
    std::string aligned;                  ///< Unless it is empty or holds, the bytes are copied one by one.
};

/// A read that its guard has allowed.
struct Read {
    const Place& place;
    AccessKind kind;
    const clang::Expr* use;  ///< The expression that has the value, if any.
    bool isPartOfUpdate = false;
    std::string value;  ///< Empty when a built-in does the access itself.
    Steps steps;
    std::vector<std::string> conditions;  ///< Tested after the steps. Unless all hold, the read gives zero.
};

/// A write that its guard has allowed. The steps come before it.
struct Write {
    const Place& place;
    AccessKind kind;
    std::string value;  ///< Without effects. Empty for an atomic.
    bool isPartOfUpdate = false;
    Steps steps;
};

/// A call of one of the user's functions. The steps evaluate its arguments.
struct UserCall {
    const clang::CallExpr* call = nullptr;
    Steps steps;
    std::string text;
};

/// An async copy or a wait, which the work-items of a group make together. They meet between the two lists of steps,
/// and again after them.
struct GroupCall {
    const clang::CallExpr* call = nullptr;
    std::vector<std::string> arguments;  ///< Without effects, once the first steps are taken.
    Steps beforeVote;
    Steps afterVote;
    std::string result;
};

/// A work-group or sub-group function. Under predication, work-items that are switched off skip their `own` steps, and
/// take the others.
struct Collective {
    const clang::CallExpr* call = nullptr;
    Builtin builtin;
    std::string isOn;
    std::vector<Operand> arguments;  ///< Without effects, once the first steps are taken.
    Provenance blockOrigin;
    Steps own;
    Steps together;
    std::string result;
};

/// An atomic operation that its guard has allowed.
struct AtomicCall {
    const clang::CallExpr* call;
    const Place& place;
    Steps before;
    Steps after;
};

/// Adds code to the checked kernel. The rewriter shows each piece of the kernel to all observers in turn, and each
/// adds to what the others did, so none needs to know of another. checks/checks.hpp lists them.
class Observer {
public:
    explicit Observer(Rewriter& owner) : rewriter(owner) {}
    virtual ~Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;

    /// Whether it must see this node even inside a constant expression, whose text otherwise stays as it is.
    [[nodiscard]] virtual bool watchesConstant(const clang::Stmt* /*node*/) const { return false; }
    /// A constant expression, of which nothing else is shown.
    virtual void onConstant(const clang::Expr* /*value*/, std::string& /*text*/) {}
    /// Before and after a value that is no pointer is rewritten.
    virtual void enterValue(const clang::Expr* /*value*/) {}
    virtual void onValue(const clang::Expr* /*value*/, std::string& /*text*/) {}
    virtual void onPointer(const clang::Expr* /*value*/, Pointer& /*pointer*/) {}
    virtual void onConversion(Conversion& /*conversion*/) {}
    virtual void beforeArithmetic(Arithmetic& /*arithmetic*/) {}
    virtual void afterArithmetic(Arithmetic& /*arithmetic*/) {}
    virtual void beforeBuiltin(BuiltinCall& /*call*/) {}
    virtual void afterBuiltin(BuiltinCall& /*call*/) {}

    virtual void onAccess(Guard& /*guard*/) {}
    virtual void onRead(Read& /*read*/) {}
    virtual void onWrite(Write& /*write*/) {}
    /// Whether it adds to writes of this private place, whose value is otherwise not held.
    [[nodiscard]] virtual bool watchesWrites(const Place& /*place*/) const { return false; }

    /// Each time that a work-item gets to a statement or a function's body, also under predication. An `if` that is
    /// the `else` of another has no room for steps, and is not shown.
    virtual void onArrival(const clang::Stmt* /*statement*/, Steps& /*steps*/) {}
    virtual void beforeStatement(const clang::Stmt* /*statement*/, Steps& /*steps*/) {}
    /// Each time that the declaration is reached, or the parameter is passed.
    virtual void beforeDeclaration(const clang::VarDecl* /*variable*/, Steps& /*steps*/) {}
    /// The text of an initialiser that has no braces.
    virtual void onInitializer(const clang::VarDecl* /*variable*/, std::string& /*text*/) {}
    virtual void afterDeclaration(const clang::VarDecl* /*variable*/, Steps& /*steps*/) {}
    virtual void onUserCall(UserCall& /*call*/) {}
    virtual void onPointerReturn(const clang::ReturnStmt* /*exit*/, const Provenance& /*origin*/, Steps& /*steps*/) {}
    /// Statements for the end of a helper's body.
    virtual void atFunctionEnd(std::string& /*text*/) {}
    virtual void onGroupCall(GroupCall& /*call*/) {}
    virtual void onCollective(Collective& /*collective*/) {}
    virtual void onAtomic(AtomicCall& /*atomic*/) {}
    /// The steps follow the fence.
    virtual void onFence(const clang::CallExpr* /*fence*/, Steps& /*steps*/) {}
    virtual void atKernelExit(Steps& /*steps*/) {}
    /// Around a barrier of a group or of a sub-group.
    virtual void beforeBarrier(const clang::CallExpr* /*barrier*/, Steps& /*steps*/) {}
    virtual void afterBarrier(const clang::CallExpr* /*barrier*/, const std::string& /*flags*/, Steps& /*steps*/) {}

    /// Once all of the kernel's code has been seen: the state that its code needs, the macros that the state
    /// needs, and the source of its runtime.
    virtual void setUp(KernelEntry& /*entry*/) {}
    virtual void addDefinitions(std::string& /*text*/) const {}
    virtual void addRuntime(std::string& /*text*/) const {}

protected:
    Rewriter& rewriter;
};

using ObserverFactory = std::unique_ptr<Observer> (*)(Rewriter&);

}  // namespace clcheck
