#include "compiler/observe/non_finite_functions.hpp"

#include "compiler/checks/finite_math.hpp"
#include "compiler/checks/sites.hpp"
#include "runtime/non_finite_layout.h"

namespace clcheck {
namespace {

constexpr const char* siteParameters = "__global ulong *table, uint site, uint item";
constexpr const char* laneVariables = "ulong operands[CLC_MOST_OPERANDS] = {0}; uint made, given;";

std::string replacementOfLane(const std::string& lane, unsigned number, bool isHalf) {
    return fmt::format(
        "if (clc_replaces_made(table, site, item, {}, made, given, operands)) value{} = clc_stand_in(made, {}); ",
        number, lane, isHalf ? "CLC_HALF_INFINITY_STAND_IN" : "CLC_INFINITY_STAND_IN");
}

}  // namespace

std::vector<ElementType> FloatOperation::recordedOperands() const {
    std::vector<ElementType> recorded;
    unsigned count = 0;
    for (const ElementType operand : operands) {
        const unsigned lanes = mixesLanes ? operand.lanes : 1;
        count += lanes;
        if (count <= CLC_MOST_OPERANDS) {
            recorded.push_back({operand.scalar, lanes});
        }
    }
    return recorded;
}

NonFiniteFunctions::NonFiniteFunctions(Rewriter& rewriter)
    : rewriter_(rewriter), hidesBits_(!finiteMathOption(rewriter.plan.request.source).empty()) {}

std::string NonFiniteFunctions::classOf(const std::string& lane, Scalar type) {
    return fmt::format("clc_class_of_{}({})", type == Scalar::Double ? "ulong" : "uint",
                       hidesBits_ ? hiddenBitsOf(rewriter_, lane, type) : bitsOf(lane, type));
}

std::string NonFiniteFunctions::isFinite(const std::string& value, ElementType type) {
    std::string classes = "0";
    for (const std::string& lane : laneSuffixes(type)) {
        classes += " | " + classOf("value" + lane, type.scalar);
    }
    rewriter_.define(
        fmt::format("CLC_INLINE bool clc_is_finite_{0}({0} value) {{ return ({1}) == 0; }}", type.name(), classes));
    return fmt::format("clc_is_finite_{}({})", type.name(), value);
}

std::string NonFiniteFunctions::takeOperands(const FloatOperation& operation, const std::string& lane) {
    std::string text = "given = 0; ";
    unsigned recorded = 0;
    for (unsigned index = 0; const ElementType type : operation.operands) {
        for (const std::string& own :
             operation.mixesLanes || type.lanes == 1 ? laneSuffixes(type) : std::vector{lane}) {
            const std::string value = fmt::format("operand{}{}", index, own);
            const bool isFloat = isFloating(type.scalar);
            text += isFloat ? fmt::format("given |= {}; ", classOf(value, type.scalar)) : "";
            if (recorded < CLC_MOST_OPERANDS) {
                text += fmt::format("operands[{}] = {}; ", recorded++, isFloat ? bitsOf(value, type.scalar) : value);
            }
        }
        ++index;
    }
    return text;
}

std::string NonFiniteFunctions::watchResult(unsigned site, const FloatOperation& operation, const std::string& result,
                                            const std::vector<std::string>& operands) {
    const ElementType type = operation.result;
    std::string name = fmt::format("clc_{}_{}", operation.mixesLanes ? "mixed" : "made", type.name());
    std::string parameters = fmt::format("{}, {} value", siteParameters, type.name());
    std::string passed = "table, site, item, value";
    std::string arguments = fmt::format("clc->origins, {}, clc->item, ({})", site, result);
    for (std::size_t index = 0; index < operands.size(); ++index) {
        name += "_" + operation.operands[index].name();
        parameters += fmt::format(", {} operand{}", operation.operands[index].name(), index);
        passed += fmt::format(", operand{}", index);
        arguments += ", " + operands[index];
    }
    std::string body = laneVariables;
    for (unsigned number = 0; const std::string& lane : laneSuffixes(type)) {
        body += fmt::format("made = {}; ", classOf("value" + lane, type.scalar)) + takeOperands(operation, lane) +
                replacementOfLane(lane, number++, type.scalar == Scalar::Half);
    }
    const std::string isUsual = isFinite("value", type);
    rewriter_.define(fmt::format("CLC_COLD {} {}_cold({}) {{ {}return value; }}", type.name(), name, parameters, body));
    rewriter_.define(fmt::format("CLC_ORIGIN_TEST {0} {1}({2}) {{ return {3} ? value : {1}_cold({4}); }}", type.name(),
                                 name, parameters, isUsual, passed));
    return fmt::format("{}({})", name, arguments);
}

std::string NonFiniteFunctions::watchHalf(unsigned site, ElementType type, const std::string& value,
                                          std::string_view limit) {
    std::string body = laneVariables;
    for (unsigned number = 0; const std::string& lane : laneSuffixes(type)) {
        body +=
            fmt::format("made = value{0} >= limit ? CLC_PLUS_INFINITY : value{0} <= -limit ? CLC_MINUS_INFINITY : 0; ",
                        lane) +
            takeOperands({type, {type}}, lane) + replacementOfLane(lane, number++, true);
    }
    rewriter_.define(fmt::format(
        "CLC_COLD {0} clc_half_of_{0}({1}, float limit, {0} value) {{ const {0} operand0 = value; {2}return value; }}",
        type.name(), siteParameters, body));
    return fmt::format("clc_half_of_{}(clc->origins, {}, clc->item, {}, ({}))", type.name(), site, limit, value);
}

std::string NonFiniteFunctions::watchConstant(ElementType type, const std::string& value) {
    std::string body = "uint made; ";
    for (const std::string& lane : laneSuffixes(type)) {
        body += fmt::format("made = {}; if (clc_replaces_constant(table, made)) value{} = clc_stand_in(made, {}); ",
                            classOf("value" + lane, type.scalar), lane,
                            type.scalar == Scalar::Half ? "CLC_HALF_INFINITY_STAND_IN" : "CLC_INFINITY_STAND_IN");
    }
    rewriter_.define(fmt::format(
        "CLC_COLD {0} clc_constant_{0}(__global ulong *table, {0} value) {{ {1}return value; }}", type.name(), body));
    return fmt::format("clc_constant_{}(clc->origins, ({}))", type.name(), value);
}

}  // namespace clcheck
