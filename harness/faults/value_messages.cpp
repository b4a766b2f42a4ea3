#include <fmt/core.h>

#include <bit>

#include "faults/messages.hpp"
#include "support/text.hpp"

namespace clcheck {
namespace {

ElementType typeCalled(const std::string& name) {
    return parseElementType(name).value_or(ElementType{Scalar::Long});
}

/// The low bits as a value of the type. Floats were recorded as the bits of a float or a double.
std::string shown(std::uint64_t bits, const std::string& typeName) {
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

void describeOverflow(Finding& finding, const Site& site, const FaultRecord& record) {
    const auto left = static_cast<std::int64_t>(record.values[0]);
    const auto right = static_cast<std::int64_t>(record.values[1]);
    const Scalar type = typeCalled(site.type).scalar;
    const std::string operation = site.operation == "%" ? "/" : site.operation;
    const std::string written = operation == "negation"
                                    ? fmt::format("-({})", grouped(right))
                                    : fmt::format("{} {} {}", grouped(left), operation, grouped(right));
    finding.kind = Kind::Overflow;
    finding.message = fmt::format("{} is {}, which does not fit in `{}`{}", written,
                                  exactResult(operation, left, right), nameOf(type), inLane(site, record.values[2]));
    finding.help =
        "convert an operand to a wider type before the operation; if wrapping is meant, use an unsigned type";
}

bool describeSignedness(Finding& finding, const Site& site, const FaultContext& context) {
    const auto& values = context.record.values;
    const std::string value = shown(values[0], site.operandType);
    const std::string converted = shown(values[0], site.type);
    finding.kind = Kind::Signedness;
    switch (site.fault) {
        case Fault::SignChange:
        case Fault::TooLargeForSigned:
            finding.message =
                fmt::format("the `{}` {} stored in `{}` became {}", site.operandType, value, site.type, converted);
            finding.help = "use a type that holds the value, or cast it if the change is meant";
            return true;
        case Fault::NegativeDivision:
            finding.message = fmt::format("{} became {} in `{}`, because the other operand is `{}`", value, converted,
                                          site.operation, site.type);
            finding.help = "cast the unsigned operand to a signed type";
            return true;
        case Fault::NegativeCompared:
            finding.message = fmt::format("`{}` is {}, because {} became {} when it was compared with the `{}` {}",
                                          site.text, values[2] != 0, shown(values[0], "long"), converted, site.type,
                                          shown(values[1], site.type));
            finding.help = "cast the unsigned operand to a signed type, or test for a negative value first";
            return true;
        case Fault::NegativeWidened:
            finding.message =
                fmt::format("a negative operand was made `{}`, so the result reached `{}` as {} instead of {}",
                            site.operandType, site.type, value, shown(values[0], site.operandType.substr(1)));
            finding.help = "cast the unsigned operand to a signed type that is wide enough";
            return true;
        case Fault::HostSign: {
            const MemoryObject& object = context.object(values[1]);
            const std::string_view own = nameOf(typeCalled(site.operandType).scalar);
            finding.object = object.name;
            finding.message = fmt::format("the host's {} in `{}` was read as {}: host `{}`, kernel `{}`", converted,
                                          object.name, value, site.type, own);
            finding.notes.push_back(
                {fmt::format("`{}` is declared as `{}` here", object.name, object.element.spelling), object.location});
            finding.help = fmt::format("declare it with `{}` elements", site.type);
            return true;
        }
        default:
            return false;
    }
}

void describeSuspicious(Finding& finding, const Site& site, const FaultRecord& record) {
    const std::string first = shown(record.values[0], site.operandType);
    finding.kind = Kind::Suspicious;
    if (site.fault == Fault::AlwaysFalse) {
        finding.message = fmt::format("`{}` is always false: no `{}` makes it true", site.text, site.type);
        finding.help = "test the value before it is stored in that type";
    } else if (site.fault == Fault::VectorWithoutType) {
        finding.message =
            fmt::format("these are comma operators, so every lane of the `{}` gets the last value", site.type);
        finding.help = fmt::format("write `({})` directly before the list's parenthesis", site.type);
    } else if (site.fault == Fault::DanglingResult) {
        finding.message = fmt::format("`{}` returns a pointer into its own `{}`, which ends with the call",
                                      site.operation, site.text);
        finding.help = "let the caller pass the memory in, or return a struct or a vector";
    } else if (site.fault == Fault::ShiftCount) {
        finding.message = fmt::format("the shift count {} wraps to {}, since `{}` has {} bits", first,
                                      record.values[0] % site.limit, nameOf(typeCalled(site.type).scalar), site.limit);
        finding.help = "widen the value before the shift, or treat such counts apart";
    } else {
        const std::string second = shown(record.values[1], site.operandType);
        finding.message = site.operation == "/" ? fmt::format("{} / {} is NaN", first, second)
                                                : fmt::format("{}({}) is NaN", site.operation,
                                                              site.limit == 1 ? first : first + ", " + second);
        finding.help = "a NaN spreads to everything that is computed from it; guard or clamp the operand";
    }
}

}  // namespace

bool describeValueFault(Finding& finding, const Site& site, const FaultContext& context) {
    const auto& values = context.record.values;
    const std::string value = shown(values[0], site.operandType);
    switch (site.fault) {
        case Fault::Overflow:
            describeOverflow(finding, site, context.record);
            return true;
        case Fault::DivisionByZero:
            finding.kind = Kind::DivisionByZero;
            finding.message = fmt::format("{} {} 0 divides by zero{}", value, site.operation, inLane(site, values[2]));
            finding.help = "the result is undefined and differs between devices; test the divisor first";
            return true;
        case Fault::Narrowing:
            finding.kind = Kind::Truncation;
            finding.message = fmt::format("{} stored in `{}` became {}", value, site.type, shown(values[0], site.type));
            finding.help = fmt::format(
                "use a wider type, saturate with `convert_{0}_sat`, or cast to `{0}` if dropping bits is meant",
                site.type);
            return true;
        case Fault::FloatRange:
            finding.kind = Kind::Truncation;
            finding.message = fmt::format("{} does not fit in `{}`{}, so the conversion's result depends on the device",
                                          value, site.type, inLane(site, values[2]));
            finding.help = fmt::format("clamp before converting, or use `convert_{}_sat`", site.type);
            return true;
        case Fault::AlwaysFalse:
        case Fault::ShiftCount:
        case Fault::NewNan:
        case Fault::VectorWithoutType:
        case Fault::DanglingResult:
            describeSuspicious(finding, site, context.record);
            return true;
        default:
            return describeSignedness(finding, site, context);
    }
}

}  // namespace clcheck
