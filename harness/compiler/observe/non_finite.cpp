#include "compiler/observe/non_finite_functions.hpp"
#include "compiler/observe/observers.hpp"
#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/runtime_text.hpp"

namespace clcheck {
namespace {

constexpr std::size_t mostOriginsTestedInPlace = 300;
/// The least values that become infinite as a `half`: when rounded to the nearest, and when rounded away from zero.
constexpr std::string_view nearestHalfLimit = "65520.0f";
constexpr std::string_view directedHalfLimit = "65504.004f";

bool isFiniteConstant(const clang::APValue& value) {
    bool isFinite = value.isVector() || (value.isFloat() && value.getFloat().isFinite());
    for (unsigned lane = 0; value.isVector() && lane < value.getVectorLength(); ++lane) {
        isFinite = isFinite && isFiniteConstant(value.getVectorElt(lane));
    }
    return isFinite;
}

/// These move values or bits, so a lane of the result need not come from that lane of a number.
bool onlyMovesLanes(const Builtin& builtin) {
    return builtin.name == "select" || builtin.name == "bitselect" || builtin.name.starts_with("shuffle");
}

/// Makes each operation that may give a NaN or an infinity a site, whose result the host can have replaced.
class NonFiniteWatcher : public Observer {
public:
    using Observer::Observer;

    void onConstant(const clang::Expr* value, std::string& text) override {
        clang::Expr::EvalResult constant;
        const auto type = floatTypeOf(value->getType());
        if (type && !(value->EvaluateAsRValue(constant, rewriter.context) && isFiniteConstant(constant.Val))) {
            text = functions_.watchConstant(*type, text);
        }
    }

    void onValue(const clang::Expr* value, std::string& text) override {
        const auto type = floatTypeOf(value->getType());
        if (!type) {
            return;
        }
        if (isMeant(value)) {
            text = functions_.watchConstant(*type, text);
            return;
        }
        const auto* store = dyn_cast_or_null<clang::CallExpr>(rewriter.code.user(value));
        const Builtin builtin = store == nullptr ? Builtin{} : builtinOf(store);
        if (builtin.kind == BuiltinKind::VectorStore && builtin.name.find("_half") != std::string::npos &&
            !builtin.name.ends_with("_rtz")) {
            const bool isDirected = builtin.name.ends_with("_rtp") || builtin.name.ends_with("_rtn");
            text = functions_.watchHalf(addHalfSite(store, *type), *type, text,
                                        isDirected ? directedHalfLimit : nearestHalfLimit);
        }
    }

    void onConversion(Conversion& conversion) override {
        const auto from = rewriter.elementType(conversion.value.type);
        const auto to = floatTypeOf(conversion.to);
        if (!from || !to || from->lanes != to->lanes || !mayOverflow(from->scalar, to->scalar) ||
            isMeant(conversion.at)) {
            return;
        }
        Steps steps;
        const std::string held = rewriter.hold(steps, conversion.value.type, "(" + conversion.value.text + ")");
        const FloatOperation operation{*to, {*from}};
        conversion.value.text = steps.then(functions_.watchResult(addSite(conversion.at, "", operation), operation,
                                                                  fmt::format("({}){}", to->name(), held), {held}));
    }

    void beforeArithmetic(Arithmetic& arithmetic) override {
        if (isWatched(arithmetic)) {
            arithmetic.holdOperands(rewriter);
            keepProductsFused(arithmetic);
        }
    }

    void afterArithmetic(Arithmetic& arithmetic) override {
        if (!isWatched(arithmetic)) {
            return;
        }
        if (arithmetic.operation == clang::BO_Mul && !isa<clang::CompoundAssignOperator>(arithmetic.at)) {
            products_[arithmetic.at] = "(" + arithmetic.form(arithmetic.operands) + ")";
        }
        watch(arithmetic, arithmetic.symbol(), false);
    }

    void beforeBuiltin(BuiltinCall& call) override {
        if (isWatched(call)) {
            call.holdOperands(rewriter);
        } else if (call.builtin.name == "write_imagef") {
            call.holdOperands(rewriter);
            const ElementType type = floatTypeOf(call.operands.back().type).value_or(ElementType{Scalar::Float});
            std::string& colour = call.operands.back().text;
            colour =
                fmt::format("(get_image_channel_data_type({}) == CLK_HALF_FLOAT ? {} : {})", call.operands.front().text,
                            functions_.watchHalf(addHalfSite(call.at, type), type, colour, nearestHalfLimit), colour);
        }
    }

    void afterBuiltin(BuiltinCall& call) override {
        if (isWatched(call)) {
            watch(call, call.builtin.name, call.builtin.name.ends_with("normalize") || call.builtin.name == "cross");
        }
    }

    void setUp(KernelEntry& entry) override {
        entry.field("__global ulong *", "origins",
                    entry.parameter(KernelEntry::Role::Observations, "__global ulong *"));
    }

    /// A test in place spares most values the call, but so many branches take long to compile in a large kernel.
    void addDefinitions(std::string& text) const override {
        text += fmt::format("#define CLC_ORIGIN_TEST {}\n",
                            rewriter.result.sites.size() <= mostOriginsTestedInPlace ? "CLC_INLINE" : "CLC_COLD");
    }

    void addRuntime(std::string& text) const override {
        text += embedded::nonFiniteLayoutRuntime;
        text += embedded::nonFiniteRuntime;
    }

private:
    static bool mayOverflow(Scalar from, Scalar to) {
        return isFloating(from) ? sizeOf(from) > sizeOf(to) : to == Scalar::Half;
    }

    [[nodiscard]] std::optional<ElementType> floatTypeOf(clang::QualType type) const {
        return type->hasFloatingRepresentation() ? rewriter.elementType(type) : std::nullopt;
    }

    /// Whether it is made of constants alone, as `1.0f / 0.0f` and `log(0.0f)` are, or is a call of `nan`.
    [[nodiscard]] bool isMeant(const clang::Expr* value) const {
        value = value->IgnoreParens();
        const Builtin builtin = builtinOf(value);
        if (builtin.name == "nan" || isConstant(rewriter, value)) {
            return true;
        }
        const auto isOperandMeant = [&](const clang::Stmt* operand) { return isMeant(cast<clang::Expr>(operand)); };
        if (builtin.kind == BuiltinKind::Pure) {
            return !builtin.name.starts_with("get_") &&
                   std::ranges::all_of(cast<clang::CallExpr>(value)->arguments(), isOperandMeant);
        }
        return isa<clang::BinaryOperator, clang::UnaryOperator, clang::CastExpr, clang::AsTypeExpr>(value) &&
               !value->isGLValue() && changedPlace(value) == nullptr && !rewriter.chains.isDeep(value) &&
               std::ranges::all_of(evaluatedChildren(value), isOperandMeant);
    }

    [[nodiscard]] bool isWatched(const Arithmetic& arithmetic) const {
        return floatTypeOf(arithmetic.type) && !arithmetic.isNegation && !isMeant(arithmetic.at);
    }

    [[nodiscard]] bool isWatched(const BuiltinCall& call) const {
        const auto isNumber = [&](const Operand& operand) { return rewriter.elementType(operand.type).has_value(); };
        return call.builtin.kind == BuiltinKind::Pure && !call.builtin.isForeign && floatTypeOf(call.type) &&
               !onlyMovesLanes(call.builtin) && std::ranges::all_of(call.operands, isNumber) && !isMeant(call.at);
    }

    /// A compiler fuses a product only with a sum in the same expression. The rounding decides whether a difference
    /// such as `a * a - b` is negative or zero, so the sum computes a finite product again.
    void keepProductsFused(Arithmetic& sum) {
        const auto* written = dyn_cast<clang::BinaryOperator>(sum.at);
        if (written == nullptr || (sum.operation != clang::BO_Add && sum.operation != clang::BO_Sub)) {
            return;
        }
        std::vector<Operand> fused = sum.operands;
        std::vector<std::string> areFinite;
        for (std::size_t side = 0; const clang::Expr* operand : {written->getLHS(), written->getRHS()}) {
            if (const auto product = products_.find(operand->IgnoreParens()); product != products_.end()) {
                fused[side].text = product->second;
                areFinite.push_back(
                    functions_.isFinite(product->second, floatTypeOf(sum.type).value_or(ElementType{})));
            }
            ++side;
        }
        if (!areFinite.empty()) {
            sum.form = [form = sum.form, fused, condition = allOf(areFinite)](const std::vector<Operand>& operands) {
                return fmt::format("({} ? {} : {})", condition, form(fused), form(operands));
            };
        }
    }

    void watch(Operation& computed, const std::string& name, bool mixesLanes) {
        FloatOperation operation{floatTypeOf(computed.type).value_or(ElementType{}), {}, mixesLanes};
        std::vector<std::string> texts;
        for (const Operand& operand : computed.operands) {
            const ElementType type = rewriter.elementType(operand.type).value_or(ElementType{});
            operation.operands.push_back(type);
            operation.mixesLanes |= type.lanes != 1 && type.lanes != operation.result.lanes;
            texts.push_back(operand.text);
        }
        computed.result =
            functions_.watchResult(addSite(computed.at, name, operation), operation, computed.result, texts);
    }

    /// A conversion has no name.
    unsigned addSite(const clang::Expr* at, const std::string& name, const FloatOperation& operation) {
        Site site{.rule = Rule::NonFiniteMade, .operation = name, .type = operation.result.name()};
        for (const ElementType operand : operation.recordedOperands()) {
            site.operandType += operand.name() + " ";
        }
        return rewriter.addSite(std::move(site), at);
    }

    unsigned addHalfSite(const clang::Expr* store, ElementType value) {
        return addSite(store, "", {{Scalar::Half, value.lanes}, {value}});
    }

    NonFiniteFunctions functions_{rewriter};
    std::unordered_map<const clang::Expr*, std::string> products_;  ///< In terms of their held operands.
};

}  // namespace

std::unique_ptr<Observer> watchNonFinite(Rewriter& rewriter) {
    const bool isWanted = rewriter.plan.request.specialization.observation == Observation::NonFinite;
    return isWanted ? std::make_unique<NonFiniteWatcher>(rewriter) : std::make_unique<Observer>(rewriter);
}

}  // namespace clcheck
