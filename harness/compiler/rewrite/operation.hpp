#pragma once

#include "compiler/rewrite/code.hpp"

namespace clcheck {

class Rewriter;

/// An operator, or a call of a built-in that takes no pointer, as observers see it.
struct Operation {
    const clang::Expr* at = nullptr;
    clang::QualType type;
    std::vector<Operand> operands;
    /// Gives its text, naming each operand once. An observer may put in a form that also checks.
    std::function<std::string(const std::vector<Operand>&)> form;
    Steps steps;
    std::vector<std::string> conditions;  ///< Unless all hold, it is left out and gives zero.
    std::string result;                   ///< Set once it is computed.
    bool holdsOperands = false;
    bool holdsResult = false;

    /// Before it is computed: evaluates the operands, so that they can be read many times.
    void holdOperands(Rewriter& rewriter);
    void compute(Rewriter& rewriter);
    /// After it is computed: evaluates the result, so that it can be read many times.
    void holdResult(Rewriter& rewriter);
    [[nodiscard]] std::string text() const { return steps.then(result); }
};

/// A binary operator on numbers, also a comparison. A negation counts as a subtraction from zero.
struct Arithmetic : Operation {
    clang::BinaryOperatorKind operation = clang::BO_Add;
    bool isNegation = false;

    [[nodiscard]] const Operand& left() const { return operands[0]; }
    [[nodiscard]] const Operand& right() const { return operands[1]; }
    [[nodiscard]] std::string symbol() const { return clang::BinaryOperator::getOpcodeStr(operation).str(); }
};

/// The pixel that a read or a write of an image touches. All of its texts are without effects.
struct Pixel {
    Provenance origin;        ///< The image, and the pixel's number in it.
    std::string coordinates;  ///< Three integers, with commas between.
    std::string isInside;
    std::string map;  ///< Of the image's written pixels; empty when it has none.
    std::string isMapped;
};

struct BuiltinCall : Operation {
    Builtin builtin;
    std::optional<Pixel> pixel;  ///< Set for an image with a shadow, by an early observer.
};

/// A value on its way to another type. Observers wrap its text; the conversion stays the compiler's to do.
struct Conversion {
    /// `x += y` hides two: of x to the type of the operation, and of the result back.
    enum class Role { Implicit, Explicit, UpdatedOperand, UpdatedResult };

    Role role = Role::Implicit;
    Operand value;
    clang::QualType to;
    const clang::Expr* at = nullptr;                         ///< The cast or the update.
    clang::BinaryOperatorKind operation = clang::BO_Assign;  ///< Of an update.
};

}  // namespace clcheck
