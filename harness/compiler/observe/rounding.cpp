#include "compiler/observe/observers.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/runtime_text.hpp"

namespace clcheck {
namespace {

/// A rounding is half a unit in the last place. The OpenCL specification gives each built-in's limit in whole units.
unsigned roundingsOfBuiltin(std::string_view name) {
    static const std::set<std::string_view> exact{"ceil",    "clamp",    "copysign", "fabs", "floor", "fmax",  "fmin",
                                                  "fmod",    "ldexp",    "max",      "min",  "rint",  "round", "select",
                                                  "shuffle", "shuffle2", "sign",     "step", "trunc"};
    static const std::set<std::string_view> within3{"exp",   "exp10", "exp2", "expm1", "log",
                                                    "log10", "log1p", "log2", "rsqrt", "sqrt"};
    static const std::set<std::string_view> within16{"erf", "erfc", "lgamma", "pow", "pown", "powr", "rootn", "tgamma"};
    if (exact.contains(name)) {
        return 0;
    }
    return 2 * (within3.contains(name) ? 3 : (within16.contains(name) ? 16 : 6));
}

/// Makes each operation on doubles pass on the tags of runtime/rounding_layout.h, and perturbs the data that do not
/// come from the host.
class RoundingProbe : public Observer {
public:
    using Observer::Observer;

    [[nodiscard]] bool watchesConstant(const clang::Stmt* node) const override {
        return isa<clang::FloatingLiteral>(node);
    }

    void onValue(const clang::Expr* value, std::string& text) override {
        if (!isOfDoubles(value->getType())) {
            return;
        }
        const clang::Expr* place = loadedPlace(value);
        const bool isFromTable = place != nullptr && spaceOf(place->getType()) == AddressSpace::Constant;
        const Builtin builtin = builtinOf(value);
        if (isa<clang::FloatingLiteral>(value) || isFromTable) {
            text = call("clc_constant", value->getType(), text);
        } else if (isCastOfKind(value, clang::CK_IntegralToFloating)) {
            text = call(perturberOf(value), value->getType(), text);
        } else if (builtin.kind == BuiltinKind::SecondResult) {
            text = call("clc_bare", value->getType(), text);
        } else if (builtin.kind == BuiltinKind::Collective && builtin.name.ends_with("_add")) {
            // The driver has added the tags as digits, so those of this work-item stand for all.
            const char* size = builtin.team == Team::Group ? "clc->group_size" : "get_max_sub_group_size()";
            text = tagged(value->getType(), text, fmt::format("clc_tag_of_sums(clc->probe, clc->term_tag, {})", size),
                          true);
        }
    }

    [[nodiscard]] bool watchesWrites(const Place& place) const override {
        return place.at != nullptr && builtinOf(place.at).kind == BuiltinKind::SecondResult && isOfDoubles(place.type);
    }

    void onWrite(Write& write) override {
        if (watchesWrites(write.place)) {
            write.steps.add(write.value + " = " + call("clc_bare", write.place.type, write.value));
        }
    }

    void onCollective(Collective& collective) override {
        if (!collective.arguments.empty() && isOfDoubles(collective.arguments.front().type)) {
            collective.own.add("clc->term_tag = " + tagOf(collective.arguments.front()));
        }
    }

    void beforeArithmetic(Arithmetic& arithmetic) override {
        if (arithmetic.isNegation || !stripTags(arithmetic) || !isOfDoubles(arithmetic.type)) {
            return;
        }
        const bool isSum = arithmetic.operation == clang::BO_Add || arithmetic.operation == clang::BO_Sub;
        constexpr unsigned roundingsOfQuotient = 5;
        const std::string left = tagOf(arithmetic.left());
        const std::string right = tagOf(arithmetic.right());
        giveTag(arithmetic,
                isSum ? tagOfSum(left, right)
                      : tagOfStep(left, right, arithmetic.operation == clang::BO_Div ? roundingsOfQuotient : 1));
    }

    void beforeBuiltin(BuiltinCall& builtin) override {
        if (builtin.builtin.kind != BuiltinKind::Pure) {
            return;
        }
        const bool takesDoubles = stripTags(builtin);
        if (takesDoubles && isOfDoubles(builtin.type)) {
            giveTag(builtin, tagOfCall(builtin));
        } else if (isOfDoubles(builtin.type)) {
            builtin.form = [this, type = builtin.type, form = builtin.form, perturber = perturberOf(builtin.at)](
                               const std::vector<Operand>& operands) { return call(perturber, type, form(operands)); };
        }
    }

    void setUp(KernelEntry& entry) override {
        rewriter.code.forEachNode([&](const clang::Stmt* node) { refuseNarrowView(node); });
        const std::string order = entry.parameter(KernelEntry::Role::Observations, "__global uint *");
        entry.field("uint", "probe", order + "[0]");
        entry.field("uint", "seed", order + "[1]");
        entry.field("ulong", "tag_mask", order + "[0] == CLC_PROBE_VALUES ? 0 : CLC_TAG_MASK");
        entry.field("uint", "term_tag", "0");
    }

    void addRuntime(std::string& text) const override {
        text += embedded::roundingLayoutRuntime;
        text += embedded::roundingRuntime;
    }

private:
    /// A size is no data. Were the `n` of `q / n - (s / n) * (s / n)` perturbed, it would excuse the lost digits.
    std::string_view perturberOf(const clang::Expr* conversion) {
        return conversion->isEvaluatable(rewriter.context) || !variesInLaunch(conversion) ? "clc_constant"
                                                                                          : "clc_converted";
    }

    bool variesInLaunch(const clang::Expr* value) {
        return anyNode(value, [&](const clang::Stmt* node) {
            if (const auto* name = dyn_cast<clang::DeclRefExpr>(node)) {
                return namedVariable(name) != nullptr && variesInLaunch(namedVariable(name));
            }
            const std::string function = builtinOf(node).name;
            const bool isSteady =
                function.ends_with("_size") || function == "get_num_groups" || function.starts_with("convert_");
            return dereferencedPointer(node) != nullptr || (isa<clang::CallExpr>(node) && !isSteady);
        });
    }

    bool variesInLaunch(const clang::VarDecl* variable) {
        const KernelCode& code = rewriter.code;
        if (const auto [known, isNew] = varyingVariables_.try_emplace(variable, true);
            !isNew || !code.isFixed(variable)) {
            return known->second;
        }
        const auto varies = [&](const clang::Expr* source) { return source == nullptr || variesInLaunch(source); };
        const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable);
        const bool isVarying = parameter == nullptr ? varies(variable->getInit())
                                                    : !code.isKernelParameter(variable) &&
                                                          std::ranges::any_of(code.argumentsFor(parameter), varies);
        return varyingVariables_[variable] = isVarying;
    }

    /// Memory that is also seen as bytes or short integers has not grown with the floats.
    void refuseNarrowView(const clang::Stmt* node) const {
        const auto* conversion = dyn_cast<clang::CastExpr>(node);
        if (conversion == nullptr || !conversion->getType()->isPointerType() ||
            !conversion->getSubExpr()->getType()->isPointerType()) {
            return;
        }
        const auto isNarrow = [&](clang::QualType type) {
            const auto element = rewriter.elementType(type);
            return element && sizeOf(element->scalar) < sizeof(double);
        };
        const clang::QualType to = conversion->getType()->getPointeeType();
        const clang::QualType from = conversion->getSubExpr()->getType()->getPointeeType();
        if ((isOfDoubles(to) && isNarrow(from)) || (isOfDoubles(from) && isNarrow(to))) {
            throw Unsupported("it casts a pointer between floats and integers", conversion->getBeginLoc());
        }
    }

    [[nodiscard]] bool isOfDoubles(clang::QualType type) const {
        const auto element = rewriter.elementType(type);
        return element && element->scalar == Scalar::Double;
    }

    [[nodiscard]] unsigned lanesOf(clang::QualType type) const { return rewriter.elementType(type)->lanes; }

    [[nodiscard]] std::string call(std::string_view function, clang::QualType type, const std::string& value,
                                   const std::string& more = {}) const {
        const std::string lanes = lanesOf(type) == 1 ? "" : std::to_string(lanesOf(type));
        return fmt::format("{}{}(clc, ({}){})", function, lanes, value, more);
    }

    [[nodiscard]] std::string tagOf(const Operand& operand) const {
        return isOfDoubles(operand.type) ? call("clc_tag_in", operand.type, operand.text) : "0";
    }

    static std::string tagOfSum(const std::string& left, const std::string& right) {
        return fmt::format("clc_tag_of_sum(clc->probe, {}, {})", left, right);
    }

    static std::string tagOfStep(const std::string& left, const std::string& right, unsigned roundings) {
        return fmt::format("clc_tag_of_step(clc->probe, {}, {}, {})", left, right, roundings);
    }

    [[nodiscard]] std::string tagOfCall(const BuiltinCall& builtin) const {
        const std::string& name = builtin.builtin.name;
        const std::vector<Operand>& operands = builtin.operands;
        // With constant weights, it goes on with the sums in the lanes.
        if (name == "dot" && cast<clang::CallExpr>(builtin.at)->getArg(1)->isEvaluatable(rewriter.context)) {
            return fmt::format("clc_tag_of_sums(clc->probe, {}, {})", tagOf(operands[0]), lanesOf(operands[0].type));
        }
        if (name == "mad" || name == "fma" || name == "dot") {
            const std::string product = tagOfStep(tagOf(operands[0]), tagOf(operands[1]), 1);
            return name == "dot"
                       ? fmt::format("clc_tag_of_sums(clc->probe, {}, {})", product, lanesOf(operands[0].type))
                       : tagOfSum(product, tagOf(operands[2]));
        }
        if (name.starts_with("convert_")) {
            return tagOf(operands[0]);
        }
        std::string tag = "0";
        for (const Operand& operand : operands) {
            tag = tagOfStep(tag, tagOf(operand), &operand == &operands.back() ? roundingsOfBuiltin(name) : 0);
        }
        return tag;
    }

    /// Lets the operation see its operands without their tags. False when none has one.
    bool stripTags(Operation& operation) {
        if (std::ranges::none_of(operation.operands, [&](const Operand& one) { return isOfDoubles(one.type); })) {
            return false;
        }
        operation.holdOperands(rewriter);
        // A constant such as M_PI has digits where the tag is.
        const auto* written = dyn_cast<clang::BinaryOperator>(operation.at);
        for (std::size_t side = 0; written != nullptr && side < 2; ++side) {
            const Operand& operand = operation.operands[side];
            const clang::Expr* source = side == 0 ? written->getLHS() : written->getRHS();
            if (isOfDoubles(operand.type) && source->isPRValue() && source->isEvaluatable(rewriter.context)) {
                operation.steps.add(operand.text + " = " + call("clc_bare", operand.type, operand.text));
            }
        }
        operation.form = [this, form = operation.form](std::vector<Operand> operands) {
            for (Operand& operand : operands) {
                operand.text = isOfDoubles(operand.type) ? call("clc_bare", operand.type, operand.text) : operand.text;
            }
            return form(operands);
        };
        return true;
    }

    /// A tag that the value's own evaluation prepares must be computed after it.
    [[nodiscard]] std::string tagged(clang::QualType type, std::string value, const std::string& tag,
                                     bool comesAfter = false) const {
        Steps steps;
        value = comesAfter ? rewriter.hold(steps, type, value) : value;
        return steps.then(call("clc_tagged", type, value, fmt::format(", clc->tag_mask ? {} : 0", tag)));
    }

    void giveTag(Operation& operation, std::string tag) const {
        operation.form = [this, type = operation.type, form = operation.form, tag = std::move(tag)](
                             const std::vector<Operand>& operands) { return tagged(type, form(operands), tag); };
    }

    std::unordered_map<const clang::VarDecl*, bool> varyingVariables_;
};

}  // namespace

std::unique_ptr<Observer> probeRounding(Rewriter& rewriter) {
    const bool isWanted = rewriter.plan.request.specialization.observation == Observation::RoundingInDouble;
    return isWanted ? std::make_unique<RoundingProbe>(rewriter) : std::make_unique<Observer>(rewriter);
}

}  // namespace clcheck
