#include <fmt/core.h>

#include <bit>

#include "core/support/text.hpp"
#include "diagnose/advice/advice.hpp"
#include "diagnose/faults/fault_findings.hpp"
#include "diagnose/faults/messages.hpp"

namespace clcheck {
namespace {

ElementType typeCalled(const std::string& name) {
    return parseElementType(name).value_or(ElementType{Scalar::Long});
}

std::string inLane(const Site& site, std::uint64_t lane) {
    return typeCalled(site.operandType).lanes > 1 ? fmt::format(" in lane {}", lane) : "";
}

std::string exactResult(const std::string& operation, std::int64_t left, std::int64_t right) {
    __extension__ const __int128 wide = left;
    const auto result = operation == "+"
                            ? wide + right
                            : (operation == "*" ? wide * right : (operation == "/" ? wide / right : wide - right));
    return groupDigits(fmt::format("{}", result));
}

/// The first recorded value, in the operand's type.
std::string operandOf(const Site& site, const FaultContext& context) {
    return recordedValueText(context.record.values[0], site.operandType);
}

std::string convertedOperandOf(const Site& site, const FaultContext& context) {
    return recordedValueText(context.record.values[0], site.type);
}

}  // namespace

std::string recordedValueText(std::uint64_t bits, const std::string& typeName) {
    const Scalar type = typeCalled(typeName).scalar;
    if (isFloating(type)) {
        const std::string text = type == Scalar::Double
                                     ? fmt::format("{}", std::bit_cast<double>(bits))
                                     : fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
        return text.ends_with("nan") ? "NaN" : text;
    }
    const std::size_t unused = 64 - 8 * sizeOf(type);
    return isSignedInteger(type) ? grouped(static_cast<std::int64_t>(bits << unused) >> unused)
                                 : grouped(bits << unused >> unused);
}

void describeOverflow(Finding& finding, const Site& site, const FaultContext& context) {
    const auto left = static_cast<std::int64_t>(context.record.values[0]);
    const auto right = static_cast<std::int64_t>(context.record.values[1]);
    const Scalar type = typeCalled(site.type).scalar;
    const std::string operation = site.operation == "%" ? "/" : site.operation;
    const std::string written = operation == "negation"
                                    ? fmt::format("-({})", grouped(right))
                                    : fmt::format("{} {} {}", grouped(left), operation, grouped(right));
    finding.message =
        fmt::format("{} is {}, which does not fit in `{}`{}", written, exactResult(operation, left, right),
                    nameOf(type), inLane(site, context.record.values[2]));
}

void describeFastProduct(Finding& finding, const Site& site, const FaultContext& context) {
    finding.message =
        fmt::format("`{}` multiplies {} by {}{}, and some devices keep only 24 bits of each", site.operation,
                    operandOf(site, context), recordedValueText(context.record.values[1], site.operandType),
                    inLane(site, context.record.values[2]));
}

void describeDivisionByZero(Finding& finding, const Site& site, const FaultContext& context) {
    finding.message = fmt::format("{} {} 0 divides by zero{}", operandOf(site, context), site.operation,
                                  inLane(site, context.record.values[2]));
}

void describeNarrowing(Finding& finding, const Site& site, const FaultContext& context) {
    finding.message = fmt::format("{} stored in `{}` became {}", operandOf(site, context), site.type,
                                  convertedOperandOf(site, context));
    finding.help = fmt::format(
        "use a wider type, saturate with `convert_{0}_sat`, or cast to `{0}` if dropping bits is meant", site.type);
}

void describeFloatRange(Finding& finding, const Site& site, const FaultContext& context) {
    finding.message = fmt::format("{} does not fit in `{}`{}, so the conversion's result depends on the device",
                                  operandOf(site, context), site.type, inLane(site, context.record.values[2]));
    finding.help = fmt::format("clamp before converting, or use `convert_{}_sat`", site.type);
}

void describeSignChange(Finding& finding, const Site& site, const FaultContext& context) {
    finding.message = fmt::format("the `{}` {} stored in `{}` became {}", site.operandType, operandOf(site, context),
                                  site.type, convertedOperandOf(site, context));
}

void describeNegativeAsBits(Finding& finding, const Site& site, const FaultContext& context) {
    describeSignChange(finding, site, context);
}

void describeTooLargeForSigned(Finding& finding, const Site& site, const FaultContext& context) {
    describeSignChange(finding, site, context);
}

void describeNegativeDivision(Finding& finding, const Site& site, const FaultContext& context) {
    finding.message = fmt::format("{} became {} in `{}`, because the other operand is `{}`", operandOf(site, context),
                                  convertedOperandOf(site, context), site.operation, site.type);
}

void describeNegativeCompared(Finding& finding, const Site& site, const FaultContext& context) {
    const auto [negative, other, answer] = context.record.values;
    finding.message =
        fmt::format("`{}` is {}, because {} became {} when it was compared with the `{}` {}", site.text, answer != 0,
                    recordedValueText(negative, "long"), recordedValueText(negative, site.type), site.type,
                    recordedValueText(other, site.type));
}

void describeNegativeWidened(Finding& finding, const Site& site, const FaultContext& context) {
    finding.message = fmt::format("a negative operand was made `{}`, so the result reached `{}` as {} instead of {}",
                                  site.operandType, site.type, operandOf(site, context),
                                  recordedValueText(context.record.values[0], site.operandType.substr(1)));
}

void describeHostSign(Finding& finding, const Site& site, const FaultContext& context) {
    const MemoryObject& object = context.object(context.record.values[1]);
    finding.object = object.name;
    finding.message =
        fmt::format("the host's {} in `{}` was read as {}: host `{}`, kernel `{}`", convertedOperandOf(site, context),
                    object.name, operandOf(site, context), site.type, nameOf(typeCalled(site.operandType).scalar));
    finding.notes.push_back({fmt::format("`{}` is declared as `{}` here", object.name, object.element.spelling),
                             object.location, NoteRole::Declaration});
    finding.help = fmt::format("declare it with `{}` elements", site.type);
    adviseOnHostSign(finding, context, object);
}

void describeAlwaysFalse(Finding& finding, const Site& site, const FaultContext& /*context*/) {
    finding.message = fmt::format("`{}` is always false: no `{}` makes it true", site.text, site.type);
}

void describeVectorWithoutType(Finding& finding, const Site& site, const FaultContext& /*context*/) {
    finding.message =
        fmt::format("these are comma operators, so every lane of the `{}` gets the last value", site.type);
    finding.help = fmt::format("write `({})` directly before the list's parenthesis", site.type);
}

void describeDanglingResult(Finding& finding, const Site& site, const FaultContext& /*context*/) {
    finding.message =
        fmt::format("`{}` returns a pointer into its own `{}`, which ends with the call", site.operation, site.text);
}

void describeUnsequenced(Finding& finding, const Site& site, const FaultContext& /*context*/) {
    finding.message = fmt::format("`{}` changes `{}`, and this expression also uses it in no defined order",
                                  site.operation, site.text);
}

void describeUndefinedArguments(Finding& finding, const Site& site, const FaultContext& context) {
    finding.object = site.operation;
    const char* reason = site.operation == "clamp"        ? "its minimum {} is above its maximum {}"
                         : site.operation == "smoothstep" ? "its first edge {} is not below its second, {}"
                                                          : "offset {} and count {} reach beyond {} bits";
    finding.message =
        fmt::format("`{}` is undefined{}, since {}", site.operation, inLane(site, context.record.values[2]),
                    fmt::format(fmt::runtime(reason), operandOf(site, context),
                                recordedValueText(context.record.values[1], site.operandType), site.limit));
}

void describeShiftCount(Finding& finding, const Site& site, const FaultContext& context) {
    finding.message =
        fmt::format("the shift count {} wraps to {}, since `{}` has {} bits", operandOf(site, context),
                    context.record.values[0] % site.limit, nameOf(typeCalled(site.type).scalar), site.limit);
}

void describeNotFinite(Finding& finding, const Site& site, const FaultContext& context) {
    finding.message =
        fmt::format("{} {}, but the kernel is built with `{}`", site.operation, operandOf(site, context), site.text);
}

void describeNewNan(Finding& finding, const Site& site, const FaultContext& context) {
    const std::string first = operandOf(site, context);
    const std::string second = recordedValueText(context.record.values[1], site.operandType);
    finding.message = site.operation == "/" ? fmt::format("{} / {} is NaN", first, second)
                                            : fmt::format("{}({}) is NaN", site.operation,
                                                          site.limit == 1 ? first : first + ", " + second);
}

}  // namespace clcheck
