#pragma once

#include "compiler/slice/slice_writer.hpp"

// From the syntax tree to a slice. All of these throw Unsupported.
namespace clcheck::slice {

/// An lvalue: some registers of a variable, or bytes of an object.
struct Place {
    const clang::Expr* at = nullptr;
    clang::QualType type;
    AddressSpace space = AddressSpace::Private;
    std::optional<Variable> variable;  ///< Its parts are those of the place.
    Operand object = noOperand;
    Operand offset = noOperand;
    std::uint64_t size = 0;  ///< For a swizzle, that of the whole vector.
    unsigned alignment = 1;
    bool isPacked = false;
    std::vector<Leaf> leaves;
    bool isSwizzle = false;
    std::vector<std::pair<Operand, std::uint64_t>> extents;  ///< Each index with the size of its array.
};

// Statements

void lowerStatement(SliceWriter& writer, const clang::Stmt* statement);
/// Binds the parameters, and inlines the body.
Value lowerFunction(SliceWriter& writer, const clang::FunctionDecl* function, const std::vector<Value>& arguments);
/// Leaves the block if the condition's truth is `wanted`.
void leaveIf(SliceWriter& writer, const clang::Expr* condition, bool wanted, std::uint32_t label);

// Values

Value lowerLoosely(SliceWriter& writer, const clang::Expr* expression);
Value lowerValue(SliceWriter& writer, const clang::Expr* expression);
/// The index of a subscript, or what is added to a pointer.
Operand lowerIndex(SliceWriter& writer, const clang::Expr* index);
Value lowerBuiltinCall(SliceWriter& writer, const clang::CallExpr* call);
/// For a built-in that takes no pointer and no image.
Value lowerPureCall(SliceWriter& writer, const clang::CallExpr* call, const std::string& name);

// Arithmetic

/// Fits a loose value to its type.
Value tighten(SliceWriter& writer, Value value, Scalar type, std::uint32_t check = noCheck);
/// With the checks that the node `at` has for a conversion; none if it is null.
Value convert(SliceWriter& writer, Value value, Scalar from, Scalar to, const clang::Expr* at);
/// With the checks of `at`. An operand with one part stands for all lanes.
Value applyOperator(SliceWriter& writer, clang::BinaryOperatorKind operation, Value left, Value right, ElementType type,
                    const clang::Expr* at);
Operand laneOf(const Value& value, std::size_t lane);

// Places

Place lowerPlace(SliceWriter& writer, const clang::Expr* expression);
Place placeBehind(SliceWriter& writer, const Value& pointer, clang::QualType pointee, const clang::Expr* at);
/// Checks the access, and notes it. `access` needs only its kind.
void touch(SliceWriter& writer, const Place& place, Access access);
Value load(SliceWriter& writer, const Place& place);
void store(SliceWriter& writer, const Place& place, const Value& value);

// Variables

void declare(SliceWriter& writer, const clang::VarDecl* variable);
/// Gives a parameter or a new variable its first value.
void bind(SliceWriter& writer, const clang::VarDecl* variable, const Value& value);
/// The members of an initialiser in braces, or of a vector literal.
Value lowerList(SliceWriter& writer, const clang::InitListExpr* list);
/// Fills in the contents of an object that nothing changes, if they are plain constants.
void readTable(SliceWriter& writer, const clang::VarDecl* variable, Object& object);

}  // namespace clcheck::slice
