#include <cfloat>
#include <cmath>

#include "compiler/slice/lowering.hpp"

namespace clcheck::slice {
namespace {

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

std::optional<Query> queryNamed(const std::string& name) {
    static const std::map<std::string_view, Query> queries{
        {"get_global_id", Query::GlobalId},         {"get_global_size", Query::GlobalSize},
        {"get_global_offset", Query::GlobalOffset}, {"get_local_id", Query::LocalId},
        {"get_local_size", Query::LocalSize},       {"get_enqueued_local_size", Query::LocalSize},
        {"get_group_id", Query::GroupId},           {"get_num_groups", Query::Groups},
        {"get_work_dim", Query::Dimensions}};
    const auto found = queries.find(name);
    return found == queries.end() ? std::nullopt : std::optional(found->second);
}

/// One lane of a built-in that works lane by lane.
class LaneCall {
public:
    LaneCall(SliceWriter& writer, const clang::CallExpr* call, const std::string& name, std::vector<Operand> arguments)
        : writer_(writer),
          call_(call),
          isExact_(!name.starts_with("native_") && !name.starts_with("half_")),
          name_(isExact_ ? name : name.substr(name.find('_') + 1)),
          type_(writer.typeOf(call->getType()).scalar),
          arguments_(std::move(arguments)) {}

    Operand lower() {
        if (name_ == "min" || name_ == "max") {
            return compute(name_ == "min" ? Op::Minimum : Op::Maximum, arguments_[0], arguments_[1]);
        }
        if (name_ == "clamp") {
            writer_.require(writer_.claim(call_, Rule::UndefinedArguments), type_, arguments_[1], Relation::LessOrEqual,
                            arguments_[2]);
            // Where the bounds are the wrong way round, devices apply them in either order.
            const Operand high = compute(Op::Maximum, arguments_[1], arguments_[2]);
            const Operand low = compute(Op::Minimum, arguments_[1], arguments_[2]);
            return compute(Op::Minimum, compute(Op::Maximum, arguments_[0], low), high);
        }
        if (name_ == "select") {
            return compute(Op::Either, arguments_[0], arguments_[1]);
        }
        if (!isFloating(type_)) {
            return lowerInteger();
        }
        requireDomain();
        const Operand result = lowerReal();
        writer_.emit({.op = Op::RequireFinite, .a = result, .number = writer_.claim(call_, Rule::NotFinite)});
        return result;
    }

private:
    Operand compute(Op op, Operand a = noOperand, Operand b = noOperand) { return writer_.compute(op, type_, a, b); }
    Operand between(double low, double high) { return compute(Op::Unknown, writer_.real(low), writer_.real(high)); }

    Operand lowerInteger() {
        if (name_ == "abs" || name_ == "abs_diff") {
            return compute(Op::Absolute,
                           name_ == "abs" ? arguments_[0] : compute(Op::Subtract, arguments_[0], arguments_[1]));
        }
        if (name_ == "mul24" || name_ == "mad24") {
            return lowerFastProduct();
        }
        if (name_ == "add_sat" || name_ == "sub_sat") {
            const Operand exact = compute(name_ == "add_sat" ? Op::Add : Op::Subtract, arguments_[0], arguments_[1]);
            return compute(Op::Minimum, compute(Op::Maximum, exact, writer_.integer(intervalOf(type_).low)),
                           writer_.integer(intervalOf(type_).high));
        }
        if (isAmong(name_, {"hadd", "rhadd"})) {
            return compute(Op::Either, arguments_[0], arguments_[1]);
        }
        if (isAmong(name_, {"clz", "ctz", "popcount"})) {
            return compute(Op::Unknown, writer_.integer(0), writer_.integer(8 * Wide{sizeOf(type_)}));
        }
        return compute(Op::Unknown);
    }

    Operand lowerFastProduct() {
        const Interval fitting =
            isSignedInteger(type_) ? Interval{-(1 << 23), (1 << 23) - 1} : Interval{0, (1 << 24) - 1};
        const auto factor = [&](unsigned index) {
            return Value{{writer_.limit(writer_.claim(call_, Rule::FastProduct), type_, arguments_[index], fitting)}};
        };
        const Value left = factor(0);
        Value result = applyOperator(writer_, clang::BO_Mul, left, factor(1), {type_}, call_);
        if (name_ == "mad24") {
            result = applyOperator(writer_, clang::BO_Add, result, {{arguments_[2]}}, {type_}, call_);
        }
        return tighten(writer_, result, type_).parts[0];
    }

    /// Claims the check for a new NaN, for the functions whose domain is simple.
    void requireDomain() {
        const auto requireOrder = [&](Operand low, Operand high) {
            writer_.require(writer_.claim(call_, Rule::NewNan), type_, low, Relation::LessOrEqual, high);
        };
        // The fast forms may be made of a reciprocal.
        const double least = isExact_ && name_ != "powr" ? 0 : FLT_MIN;
        if (isAmong(name_, {"sqrt", "rsqrt", "log", "log2", "log10", "log1p", "pow", "powr"})) {
            const bool hasWholeExponent =
                name_ == "pow" && arguments_[1] < 0 && std::fmod(writer_.slice.constants[~arguments_[1]].real, 1) == 0;
            requireOrder(writer_.real(hasWholeExponent ? -HUGE_VAL : least), arguments_[0]);
        } else if (isAmong(name_, {"acos", "asin", "acospi", "asinpi"})) {
            requireOrder(compute(Op::Absolute, arguments_[0]), writer_.real(1));
        } else if (isAmong(name_, {"divide", "fmod", "remainder"})) {
            requireOrder(writer_.real(FLT_MIN), compute(Op::Absolute, arguments_[1]));
        }
    }

    Operand lowerReal() {
        if (name_ == "fmin" || name_ == "fmax") {
            return compute(name_ == "fmin" ? Op::Minimum : Op::Maximum,
                           compute(Op::OrNumber, arguments_[0], arguments_[1]),
                           compute(Op::OrNumber, arguments_[1], arguments_[0]));
        }
        if (name_ == "mad" || name_ == "fma") {
            return compute(Op::Add, compute(Op::Multiply, arguments_[0], arguments_[1]), arguments_[2]);
        }
        if (name_ == "fabs") {
            return compute(Op::Absolute, arguments_[0]);
        }
        if (isAmong(name_, {"floor", "ceil", "round", "rint", "trunc"})) {
            return compute(Op::Round, arguments_[0]);
        }
        if (isExact_ && (name_ == "sqrt" || name_ == "rsqrt")) {
            const Operand root = compute(Op::Root, arguments_[0]);
            return name_ == "sqrt" ? root : compute(Op::Divide, writer_.real(1), root);
        }
        if (isAmong(name_, {"sqrt", "exp", "exp2", "exp10", "hypot", "cosh", "fdim"})) {
            return between(0, HUGE_VAL);
        }
        // With room for the error of any device.
        return isExact_ && isAmong(name_, {"sin", "cos", "tanh", "erf", "sign", "step"}) ? between(-1.01, 1.01)
                                                                                         : compute(Op::Unknown);
    }

    SliceWriter& writer_;
    const clang::CallExpr* call_;
    bool isExact_;
    std::string name_;
    Scalar type_;
    std::vector<Operand> arguments_;
};

Value lowerConvertCall(SliceWriter& writer, const clang::CallExpr* call, const std::string& name, Value value) {
    const Scalar from = writer.typeOf(call->getArg(0)->getType()).scalar;
    const Scalar to = writer.typeOf(call->getType()).scalar;
    const bool saturates = name.find("_sat") != std::string::npos;
    for (Operand& part : value.parts) {
        if (isFloating(from) && !isFloating(to) && name.find("_rt") != std::string::npos) {
            part = writer.compute(Op::Round, from, part);
        } else if (saturates && !isFloating(from)) {
            part = writer.compute(Op::Maximum, from, part, writer.integer(intervalOf(to).low));
            part = writer.compute(Op::Minimum, from, part, writer.integer(intervalOf(to).high));
        }
    }
    return tighten(writer, convert(writer, std::move(value), from, to, isFloating(from) && !saturates ? call : nullptr),
                   to);
}

Value lowerDot(SliceWriter& writer, const Value& left, const Value& right, Scalar type) {
    Operand sum = writer.real(0);
    for (std::size_t lane = 0; lane < left.parts.size(); ++lane) {
        sum =
            writer.compute(Op::Add, type, sum, writer.compute(Op::Multiply, type, left.parts[lane], right.parts[lane]));
    }
    return {{sum}};
}

}  // namespace

Value lowerPureCall(SliceWriter& writer, const clang::CallExpr* call, const std::string& name) {
    std::vector<Value> arguments;
    for (const clang::Expr* argument : call->arguments()) {
        arguments.push_back(lowerValue(writer, argument));
    }
    const auto type = elementTypeOf(writer.context, call->getType());
    if (!type || std::ranges::any_of(arguments, [](const Value& argument) { return argument.parts.empty(); })) {
        return writer.unknown(call->getType());
    }
    if (const auto query = queryNamed(name)) {
        return {{writer.compute({.op = Op::Query,
                                 .a = arguments.empty() ? writer.integer(0) : arguments[0].parts[0],
                                 .number = static_cast<std::uint32_t>(*query)})}};
    }
    if (name.starts_with("convert_")) {
        return lowerConvertCall(writer, call, name, arguments.at(0));
    }
    if (name == "dot" && isFloating(type->scalar)) {
        return lowerDot(writer, arguments[0], arguments[1], type->scalar);
    }
    if (isAmong(name, {"length", "distance", "fast_length", "fast_distance"})) {
        return {{writer.compute(Op::Unknown, type->scalar, writer.real(0), writer.real(HUGE_VAL))}};
    }
    const auto hasOtherLanes = [&](const Value& argument) {
        return argument.parts.size() != 1 && argument.parts.size() != type->lanes;
    };
    if (std::ranges::any_of(arguments, hasOtherLanes)) {
        return writer.unknown(call->getType());
    }
    Value result;
    for (unsigned lane = 0; lane < type->lanes; ++lane) {
        std::vector<Operand> own;
        own.reserve(arguments.size());
        for (const Value& argument : arguments) {
            own.push_back(laneOf(argument, lane));
        }
        result.parts.push_back(LaneCall(writer, call, name, std::move(own)).lower());
    }
    return result;
}

}  // namespace clcheck::slice
