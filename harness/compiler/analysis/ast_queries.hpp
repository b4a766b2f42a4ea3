#pragma once

#include <stdexcept>

#include "compiler/clang.hpp"
#include "core/protocol/program.hpp"

namespace clcheck {

/// The kernel uses something that cannot be rewritten.
struct Unsupported : std::runtime_error {
    Unsupported(const std::string& reason, clang::SourceLocation location) : runtime_error(reason), where(location) {}
    clang::SourceLocation where;
};

/// The children that run, which leaves out the operand of sizeof.
std::vector<const clang::Stmt*> evaluatedChildren(const clang::Stmt* node);
void forEachNode(const clang::Stmt* root, const std::function<void(const clang::Stmt*)>& visit);
bool anyNode(const clang::Stmt* root, const std::function<bool(const clang::Stmt*)>& matches);

/// The variable that an expression names, through parentheses and implicit conversions.
const clang::VarDecl* namedVariable(const clang::Expr* expression);
/// Those of a declaration statement; none for any other node, or for null.
std::vector<const clang::VarDecl*> declaredVariables(const clang::Stmt* node);
/// As in `int sum = sum + 1`. In braces a variable may well name its own earlier parts, so those do not count.
bool initializerNamesItself(const clang::VarDecl* variable);
/// The variable that an lvalue is, or is a lane, member or element of.
const clang::VarDecl* rootVariable(const clang::Expr* place);
/// The lvalue that an assignment, ++ or -- changes.
const clang::Expr* changedPlace(const clang::Stmt* node);
/// The lvalue whose value an expression is.
const clang::Expr* loadedPlace(const clang::Expr* expression);
/// The lvalue that this very node reads. Clang leaves out the conversion that marks a load under as_int and the like.
const clang::Expr* readPlace(const clang::Stmt* node);
/// The lvalue that this one is a lane, member or element of; null where a pointer or a name comes first.
const clang::Expr* enclosingPlace(const clang::Expr* place);
/// The pointer that this very node follows, with `*`, `->` or a subscript.
const clang::Expr* dereferencedPointer(const clang::Stmt* node);
/// The array or vector that a subscript applies to; null when it applies to a pointer.
const clang::Expr* subscriptedObject(const clang::ArraySubscriptExpr* subscript);
/// The definition of the user's function that a node calls.
const clang::FunctionDecl* calledDefinition(const clang::Stmt* node);
/// The child of an `if`, a `switch`, `?:`, `&&` or `||` that decides which of the others run.
const clang::Expr* decidingChild(const clang::Stmt* node);

struct Loop {
    const clang::Stmt* start = nullptr;
    const clang::Expr* condition = nullptr;
    const clang::Expr* step = nullptr;
    const clang::Stmt* body = nullptr;
};
std::optional<Loop> asLoop(const clang::Stmt* node);

AddressSpace spaceOf(clang::QualType type);
std::string_view nameOf(AddressSpace space);
/// The scalar or vector type; an enum is its integer type. Empty for bool and all others.
std::optional<ElementType> elementTypeOf(const clang::ASTContext& context, clang::QualType type);
/// In bytes; 1 for void and 0 for other incomplete types.
std::uint64_t sizeOf(const clang::ASTContext& context, clang::QualType type);
std::uint64_t fieldOffset(const clang::ASTContext& context, const clang::MemberExpr* member);
bool holdsPointer(clang::QualType type);
/// The lanes that a swizzle names, in its order.
std::vector<unsigned> lanesOf(const clang::ExtVectorElementExpr* swizzle);
std::optional<llvm::APSInt> constantInteger(const clang::ASTContext& context, const clang::Expr* expression);

inline bool isCastOfKind(const clang::Stmt* node, clang::CastKind kind) {
    const auto* conversion = llvm::dyn_cast<clang::CastExpr>(node);
    return conversion != nullptr && conversion->getCastKind() == kind;
}

}  // namespace clcheck
