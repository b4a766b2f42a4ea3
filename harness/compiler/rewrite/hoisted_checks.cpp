#include "compiler/rewrite/hoisted_checks.hpp"

#include "compiler/analysis/rising_loop.hpp"
#include "compiler/rewrite/origins.hpp"
#include "compiler/runtime_text.hpp"

namespace clcheck {
namespace {

// A compiler unrolls shorter loops, and the test would cost more than their checks.
constexpr Wide fewestRounds = 16;
constexpr std::size_t mostCoveredNodes = 128;

bool canBeWrittenTwice(const KernelCode& code, const clang::Stmt* body) {
    return !anyNode(body, [&](const clang::Stmt* node) {
        const BuiltinKind builtin = builtinOf(node).kind;
        const auto* declaration = dyn_cast<clang::DeclStmt>(node);
        const auto isNumber = [&](const clang::Decl* declared) {
            const auto* variable = dyn_cast<clang::VarDecl>(declared);
            return code.isPlainVariable(variable) && elementTypeOf(code.context(), variable->getType());
        };
        return asLoop(node) || isa<clang::SwitchCase, clang::LabelStmt, clang::CompoundLiteralExpr>(node) ||
               (builtin != BuiltinKind::None && builtin != BuiltinKind::Pure) ||
               (declaration != nullptr && !std::all_of(declaration->decl_begin(), declaration->decl_end(), isNumber));
    });
}

/// Writes the spans of runtime/spans.cl for the integers of one loop.
class SpanWriter {
public:
    SpanWriter(Rewriter& rewriter, const RisingLoop& loop) : rewriter_(rewriter), code_(rewriter.code), loop_(loop) {}

    std::optional<HoistedChecks> write() {
        if (!addCounter()) {
            return std::nullopt;
        }
        const std::size_t counterConditions = conditions_.size();
        forEachNode(loop_.body, [&](const clang::Stmt* node) {
            if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(node)) {
                addSubscript(subscript);
            }
        });
        if (conditions_.size() == counterConditions) {
            return std::nullopt;
        }
        return HoistedChecks{steps_.then(allOf(conditions_)), std::move(covered_)};
    }

private:
    /// Empty for a value that cannot be known before the loop.
    using SpanText = std::optional<std::string>;

    bool addCounter() {
        const SpanText bound = spanOf(loop_.test->getRHS());
        const SpanText stride = loop_.stride == nullptr ? "clc_point(1)" : spanOf(loop_.stride);
        if (!bound || !stride) {
            return false;
        }
        const std::string first = fitted(pointAt(rewriter_.text.nameOf(loop_.counter)), loop_.counter->getType());
        // The temporary is declared even if no index turns out to have a span.
        rewriter_.define(std::string(embedded::spansRuntime));
        counter_ = rewriter_.hold(steps_, "clc_span",
                                  fmt::format("clc_span_of_rounds({}, {}, {}, {})", first, *bound,
                                              loop_.test->getOpcode() == clang::BO_LE, *stride));
        // A counter that wraps around, in its step or in the comparison, leaves its span.
        const std::string next = fmt::format("clc_span_add({}, {})", *counter_, *stride);
        conditions_ = {fitted(next, loop_.counter->getType()) + ".is_known",
                       fitted(*counter_, loop_.test->getLHS()->getType()) + ".is_known"};
        covered_.insert(loop_.step);
        return true;
    }

    void addSubscript(const clang::ArraySubscriptExpr* subscript) {
        const clang::Expr* place = loadedPlace(subscript->getBase());
        const clang::VarDecl* pointer = place == nullptr ? nullptr : rewriter_.pointsTo.followedVariable(place);
        if (!code_.isFixed(pointer)) {
            return;
        }
        const Provenance origin = originOf(rewriter_, pointer);
        const std::set<unsigned>& objects = origin.targets.objects;
        if (objects.empty() || *objects.begin() <= lostObject) {
            return;
        }
        operations_.clear();
        if (const SpanText index = spanOf(subscript->getIdx())) {
            conditions_.push_back(fmt::format("clc_span_is_inside({}, {}, {}, {})", *index, origin.offset.text(),
                                              sizeOf(rewriter_.context, subscript->getType()),
                                              sizeOf(rewriter_, origin)));
            covered_.insert(subscript);
            covered_.insert(operations_.begin(), operations_.end());
        }
    }

    static std::string pointAt(const std::string& value) { return fmt::format("clc_point((long)({}))", value); }

    [[nodiscard]] std::string fitted(const std::string& span, clang::QualType type) const {
        const Interval whole = rewriter_.ranges.ofType(type);
        return intervalOf(Scalar::Int).within(whole)
                   ? span
                   : fmt::format("clc_span_within({}, {}, {})", span, static_cast<int>(whole.low),
                                 static_cast<int>(std::min<Wide>(whole.high, INT32_MAX)));
    }

    SpanText spanOf(const clang::Expr* value) {
        if (!value->getType()->isIntegerType() || ++visitedNodes_ > mostCoveredNodes) {
            return std::nullopt;
        }
        const SpanText exact = unfittedSpanOf(value->IgnoreParens());
        return exact ? SpanText(fitted(*exact, value->getType())) : std::nullopt;
    }

    SpanText unfittedSpanOf(const clang::Expr* value) {
        if (const auto constant = constantInteger(rewriter_.context, value)) {
            return constant->isSignedIntN(32) && (constant->isSigned() || constant->isIntN(31))
                       ? SpanText(pointAt(std::to_string(constant->getExtValue())))
                       : std::nullopt;
        }
        if (const auto* conversion = dyn_cast<clang::CastExpr>(value)) {
            return spanOf(conversion->getSubExpr());
        }
        if (isa<clang::DeclRefExpr>(value)) {
            return spanOfVariable(namedVariable(value));
        }
        if (const auto* binary = dyn_cast<clang::BinaryOperator>(value)) {
            const std::map<clang::BinaryOperatorKind, const char*> names{
                {clang::BO_Add, "add"}, {clang::BO_Sub, "sub"}, {clang::BO_Mul, "mul"}};
            const auto name = names.find(binary->getOpcode());
            operations_.push_back(binary);
            return name == names.end() ? std::nullopt : combined(name->second, binary->getLHS(), binary->getRHS());
        }
        const auto* call = dyn_cast<clang::CallExpr>(value);
        return call == nullptr ? std::nullopt : spanOfCall(call);
    }

    SpanText spanOfVariable(const clang::VarDecl* variable) {
        if (variable == loop_.counter) {
            return counter_;
        }
        if (!code_.isPlainVariable(variable)) {
            return std::nullopt;
        }
        const VariableFacts& facts = code_.facts(variable);
        if (code_.encloses(loop_.body, facts.declaration)) {
            return code_.isFixed(variable) ? spanOf(variable->getInit()) : std::nullopt;
        }
        const bool changes = std::ranges::any_of(
            facts.changes, [&](const clang::Expr* change) { return code_.encloses(code_.parent(loop_.body), change); });
        return changes ? std::nullopt : SpanText(pointAt(rewriter_.text.nameOf(variable)));
    }

    SpanText spanOfCall(const clang::CallExpr* call) {
        const std::string name = builtinOf(call).name;
        if (name == "min" || name == "max") {
            return combined(name, call->getArg(0), call->getArg(1));
        }
        const auto axis = name.starts_with("get_") && call->getNumArgs() == 1
                              ? constantInteger(rewriter_.context, call->getArg(0))
                              : std::nullopt;
        return axis ? SpanText(pointAt(fmt::format("{}({})", name, axis->getExtValue()))) : std::nullopt;
    }

    SpanText combined(const std::string& operation, const clang::Expr* left, const clang::Expr* right) {
        const SpanText first = spanOf(left);
        const SpanText second = first ? spanOf(right) : std::nullopt;
        return second ? SpanText(fmt::format("clc_span_{}({}, {})", operation, *first, *second)) : std::nullopt;
    }

    Rewriter& rewriter_;
    const KernelCode& code_;
    const RisingLoop& loop_;
    SpanText counter_;
    Steps steps_;
    std::vector<std::string> conditions_;
    std::unordered_set<const clang::Expr*> covered_;
    std::vector<const clang::Expr*> operations_;  ///< Of the index in hand.
    std::size_t visitedNodes_ = 0;
};

}  // namespace

std::optional<HoistedChecks> hoistChecks(Rewriter& rewriter, const clang::Stmt* loop) {
    const Specialization& launch = rewriter.plan.request.specialization;
    // Other drivers vectorise across work-items, not along loops. The detailed pass needs each site once.
    const bool pays = rewriter.plan.request.device.quirks.has(Quirk::VectorisesInnermostLoop) &&
                      rewriter.isScreening() && !launch.isOutlined();
    // Beside barriers, Quirk::FirstItemDecidesBranches could choose the copy for all.
    if (!pays || !launch.elidesChecks() || rewriter.code.hasBarrier(rewriter.code.kernel()->getBody())) {
        return std::nullopt;
    }
    const auto rising = asRisingLoop(rewriter.code, loop);
    if (!rising || rewriter.ranges.mostRounds(loop) < fewestRounds || !canBeWrittenTwice(rewriter.code, rising->body)) {
        return std::nullopt;
    }
    return SpanWriter(rewriter, *rising).write();
}

}  // namespace clcheck
