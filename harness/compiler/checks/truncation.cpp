#include "compiler/checks/checks.hpp"
#include "compiler/checks/integer_conversion.hpp"
#include "compiler/checks/sites.hpp"

namespace clcheck {
namespace {

/// Holds, for a scalar or in each lane, when cutting off the fraction leaves a value of the integer type.
std::string fitsAfterTruncation(const std::string& value, Scalar from, Scalar to) {
    const std::string type(nameOf(from == Scalar::Half ? Scalar::Float : from));
    const std::size_t bits = 8 * sizeOf(to);
    const std::string half = fmt::format("({})(1UL << {})", type, bits - 1);
    if (!isSignedInteger(to)) {
        return fmt::format("(({0} > ({1})-1) & ({0} < {2} * 2))", value, type, half);
    }
    // Where the number below the lowest cannot be represented, nothing lies between the two.
    const bool hasRoomBelow = bits < (from == Scalar::Double ? 53 : 24);
    return fmt::format(
        fmt::runtime(hasRoomBelow ? "(({0} > -{1} - 1) & ({0} < {1}))" : "(({0} >= -{1}) & ({0} < {1}))"), value, half);
}

std::string checkNarrowing(Rewriter& rewriter, const Operand& value, const IntegerConversion& conversion) {
    if (!rewriter.checks(Rule::Narrowing)) {
        return value.text;
    }
    const std::string_view from = nameOf(conversion.from);
    const std::string_view to = nameOf(conversion.to);
    const bool isSigned = isSignedInteger(conversion.from);
    std::string fits = fmt::format("({}){{0}} == {{0}}", to);
    if (!isSigned) {
        fits = fmt::format("{{0}} <= {}UL", static_cast<std::uint64_t>(intervalOf(conversion.to).high));
    }
    // `int i = get_global_id(0) - 1` gives -1, as its author expects.
    if (!isSigned && sizeOf(conversion.from) >= 4 && (conversion.mayStandForNegative || sizeOf(conversion.from) == 8)) {
        fits += fmt::format(" || ({})({}){{0}} == {{0}}", from, withSign({conversion.to}, true).name());
    }
    const bool isCertain = isSigned && !conversion.isBitOperation && !conversion.isSmallUnsignedUpdate;
    return checkValue(
        rewriter, value, fits,
        {.rule = Rule::Narrowing, .severity = isCertain ? Severity::Error : Severity::Warning, .type = std::string(to)},
        conversion.at);
}

std::string checkFloatRange(Rewriter& rewriter, const Operand& value, clang::QualType to, const clang::Expr* at,
                            const std::string& rounding = {}) {
    const auto source = rewriter.elementType(value.type);
    const auto target = rewriter.elementType(to);
    if (!rewriter.checks(Rule::FloatRange) || !source || !target) {
        return value.text;
    }
    Steps steps;
    const std::string held = rewriter.hold(steps, value.type, value.text);
    const std::string rounded =
        rounding.empty()
            ? held
            : rewriter.hold(steps, value.type, rewriter.callBuiltin(rounding, source->name(), source->name(), held));
    const Site site{
        .rule = Rule::FloatRange, .type = std::string(nameOf(target->scalar)), .operandType = source->name()};
    std::vector<std::string> lanes;
    for (const std::string& lane : laneSuffixes(*source)) {
        lanes.push_back(rewriter.require(fitsAfterTruncation(rounded + lane, source->scalar, target->scalar), site, at,
                                         {bitsOf(held + lane, source->scalar), "0", std::to_string(lanes.size())}));
    }
    std::string anyOutside;
    if (source->lanes > 1 && source->scalar != Scalar::Half) {
        const ElementType mask{source->scalar == Scalar::Double ? Scalar::Long : Scalar::Int, source->lanes};
        anyOutside = "!" + rewriter.callBuiltin("all", "int", mask.name(),
                                                fitsAfterTruncation(rounded, source->scalar, target->scalar));
    }
    steps.add(onlyIf(anyOutside, allOf(lanes)));
    return steps.then(held);
}

class TruncationCheck : public Observer {
public:
    using Observer::Observer;

    void onConversion(Conversion& conversion) override {
        Operand& value = conversion.value;
        if (value.type->isRealFloatingType() && conversion.to->isIntegerType()) {
            const bool isImplicit = conversion.role == Conversion::Role::Implicit;
            value.text =
                checkFloatRange(rewriter, value, conversion.to,
                                isImplicit ? cast<clang::CastExpr>(conversion.at)->getSubExpr() : conversion.at);
        } else if (const auto integers = asIntegerConversion(rewriter, conversion);
                   integers && !integers->balancedFor && integers->narrows()) {
            value.text = checkNarrowing(rewriter, value, *integers);
        }
    }

    void beforeBuiltin(BuiltinCall& call) override {
        const std::string& name = call.builtin.name;
        if (!name.starts_with("convert_") || name.find("_sat") != std::string::npos || call.operands.size() != 1 ||
            !call.type->hasIntegerRepresentation() || !call.operands[0].type->hasFloatingRepresentation()) {
            return;
        }
        const char* rounding = name.ends_with("_rte")   ? "rint"
                               : name.ends_with("_rtp") ? "ceil"
                               : name.ends_with("_rtn") ? "floor"
                                                        : "";
        call.holdOperands(rewriter);
        call.steps.add("(void)" + checkFloatRange(rewriter, call.operands[0], call.type, call.at, rounding));
    }
};

}  // namespace

std::unique_ptr<Observer> checkTruncation(Rewriter& rewriter) {
    return std::make_unique<TruncationCheck>(rewriter);
}

}  // namespace clcheck
