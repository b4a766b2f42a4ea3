#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// The types of an operation that may make a NaN or an infinity.
struct FloatOperation {
    ElementType result;
    std::vector<ElementType> operands;
    bool mixesLanes = false;  ///< Each lane of the result depends on all lanes of the operands.

    /// As the device records them: whole where lanes are mixed, and else one lane of each.
    [[nodiscard]] std::vector<ElementType> recordedOperands() const;
};

/// Defines the functions that call runtime/non_finite.cl for each lane of a value, and gives calls of them. Each call
/// has the value that it is given, or its stand-in.
class NonFiniteFunctions {
public:
    explicit NonFiniteFunctions(Rewriter& rewriter);

    /// A condition on a value.
    std::string isFinite(const std::string& value, ElementType type);
    /// The operands have no effects.
    std::string watchResult(unsigned site, const FloatOperation& operation, const std::string& result,
                            const std::vector<std::string>& operands);
    /// For a value that is about to be stored as `half`, which overflows from `limit` on.
    std::string watchHalf(unsigned site, ElementType type, const std::string& value, std::string_view limit);
    std::string watchConstant(ElementType type, const std::string& value);

private:
    std::string classOf(const std::string& lane, Scalar type);
    /// Statements that fill `operands` and `given` for one lane of the result.
    std::string takeOperands(const FloatOperation& operation, const std::string& lane);

    Rewriter& rewriter_;
    bool hidesBits_;
};

}  // namespace clcheck
