#include "compiler/slice/lowering.hpp"

namespace clcheck::slice {
namespace {

Value convertIntegers(SliceWriter& writer, Value value, Scalar from, Scalar to, const clang::Expr* at) {
    for (const Rule rule :
         {Rule::Narrowing, Rule::SignChange, Rule::NegativeAsBits, Rule::TooLargeForSigned, Rule::NegativeDivision}) {
        const std::uint32_t check = at == nullptr ? noCheck : writer.claim(at, rule);
        // That check lets `int i = get_global_id(0) - 1` be negative.
        const bool takesNegative = rule == Rule::Narrowing && from == Scalar::ULong;
        if (check != noCheck) {
            tighten(writer, {(takesNegative ? value : tighten(writer, value, from)).parts, true}, to, check);
        }
    }
    if (sizeOf(to) > sizeOf(from)) {
        value = tighten(writer, std::move(value), from);
    }
    value.isLoose = value.isLoose || !intervalOf(from).within(intervalOf(to));
    return isSignedInteger(to) ? tighten(writer, std::move(value), to) : value;
}

Operand divideReals(SliceWriter& writer, Operand left, Operand right, Scalar type, const clang::Expr* at) {
    writer.emit({.op = Op::RequireOneNonZero, .a = left, .b = right, .number = writer.claim(at, Rule::NewNan)});
    const Operand quotient = writer.compute(Op::Divide, type, left, right);
    writer.emit({.op = Op::RequireFinite, .a = quotient, .number = writer.claim(at, Rule::NotFinite)});
    return quotient;
}

Operand divideIntegers(SliceWriter& writer, Op op, Operand left, Operand right, Scalar type, const clang::Expr* at) {
    writer.require(writer.claim(at, Rule::DivisionByZero), type, right, Relation::NotEqual, writer.integer(0));
    const Operand quotient = writer.compute(Op::Divide, type, left, right);
    const Operand fitted = tighten(writer, {{quotient}, true}, type, writer.claim(at, Rule::Overflow)).parts[0];
    return op == Op::Divide ? fitted : writer.compute(op, type, left, right);
}

Operand shift(SliceWriter& writer, Op op, Operand left, Operand right, Scalar type, const clang::Expr* at) {
    const Wide bits = 8 * Wide{sizeOf(type)};
    const Operand count = writer.limit(writer.claim(at, Rule::ShiftCount), Scalar::Int, right, {0, bits - 1});
    const bool isInside = writer.integerIn(count).has_value();
    return writer.compute(op, type, left,
                          isInside ? count : writer.compute(Op::And, Scalar::Int, count, writer.integer(bits - 1)));
}

Op opOf(clang::BinaryOperatorKind operation) {
    static const std::map<clang::BinaryOperatorKind, Op> ops{
        {clang::BO_Add, Op::Add},        {clang::BO_Sub, Op::Subtract},  {clang::BO_Mul, Op::Multiply},
        {clang::BO_Div, Op::Divide},     {clang::BO_Rem, Op::Remainder}, {clang::BO_Shl, Op::ShiftLeft},
        {clang::BO_Shr, Op::ShiftRight}, {clang::BO_And, Op::And},       {clang::BO_Or, Op::Or},
        {clang::BO_Xor, Op::Xor}};
    return ops.at(operation);
}

}  // namespace

Operand laneOf(const Value& value, std::size_t lane) {
    return value.parts.at(value.parts.size() == 1 ? 0 : lane);
}

Value tighten(SliceWriter& writer, Value value, Scalar type, std::uint32_t check) {
    if (std::exchange(value.isLoose, false)) {
        for (Operand& part : value.parts) {
            part = writer.compute({.op = Op::Wrap, .type = type, .a = part, .number = check});
        }
    }
    return value;
}

Value convert(SliceWriter& writer, Value value, Scalar from, Scalar to, const clang::Expr* at) {
    if (from == to) {
        return value;
    }
    if (const std::uint32_t check =
            at == nullptr || isFloating(from) ? noCheck : writer.claim(at, Rule::NegativeWidened);
        check != noCheck) {
        writer.limit(check, from, tighten(writer, value, from).parts[0], {0, intervalOf(from).high / 2});
    }
    if (!isFloating(from) && !isFloating(to)) {
        return convertIntegers(writer, std::move(value), from, to, at);
    }
    value = tighten(writer, std::move(value), from);
    const std::uint32_t check = at == nullptr || isFloating(to) ? noCheck : writer.claim(at, Rule::FloatRange);
    for (Operand& part : value.parts) {
        part = isFloating(to) ? writer.compute(isFloating(from) ? Op::Resize : Op::ToReal, to, part)
                              : writer.compute({.op = Op::ToInteger, .type = to, .a = part, .number = check});
    }
    return value;
}

Value applyOperator(SliceWriter& writer, clang::BinaryOperatorKind operation, Value left, Value right, ElementType type,
                    const clang::Expr* at) {
    const Op op = opOf(operation);
    const Scalar scalar = type.scalar;
    const bool isOfRing = op == Op::Add || op == Op::Subtract || op == Op::Multiply;
    if (!isOfRing) {
        left = tighten(writer, std::move(left), scalar);
        right = tighten(writer, std::move(right), scalar);
    }
    Value result{.isLoose = !isFloating(scalar) && (isOfRing || op == Op::ShiftLeft)};
    for (unsigned lane = 0; lane < type.lanes; ++lane) {
        const Operand one = laneOf(left, lane);
        const Operand other = laneOf(right, lane);
        if (op == Op::Divide || op == Op::Remainder) {
            result.parts.push_back(isFloating(scalar) ? divideReals(writer, one, other, scalar, at)
                                                      : divideIntegers(writer, op, one, other, scalar, at));
        } else {
            result.parts.push_back(op == Op::ShiftLeft || op == Op::ShiftRight
                                       ? shift(writer, op, one, other, scalar, at)
                                       : writer.compute(op, scalar, one, other));
        }
    }
    return isSignedInteger(scalar)
               ? tighten(writer, std::move(result), scalar, isOfRing ? writer.claim(at, Rule::Overflow) : noCheck)
               : result;
}

}  // namespace clcheck::slice
