#include "compiler/checks/checks.hpp"

namespace clcheck {
namespace {

/// The vector type that a comma list is spread over, as in `float2 v = (x, y)`, if it was meant as a vector literal.
std::optional<ElementType> intendedVector(const Rewriter& rewriter, const clang::Stmt* node) {
    const auto* comma = dyn_cast<clang::BinaryOperator>(node);
    if (comma == nullptr || !comma->isCommaOp() || !rewriter.checks(Rule::VectorWithoutType) ||
        comma->getLHS()->HasSideEffects(rewriter.context, false)) {
        return std::nullopt;
    }
    const auto* splat = dyn_cast_or_null<clang::CastExpr>(rewriter.code.user(comma));
    while (splat != nullptr && splat->getCastKind() != clang::CK_VectorSplat) {
        splat = dyn_cast_or_null<clang::CastExpr>(rewriter.code.user(splat));
    }
    const auto type = splat == nullptr ? std::nullopt : rewriter.elementType(splat->getType());
    if (!type) {
        return std::nullopt;
    }
    std::vector<std::string> values;
    const clang::Expr* rest = comma;
    for (; comma != nullptr && comma->isCommaOp(); comma = dyn_cast<clang::BinaryOperator>(rest)) {
        values.push_back(rewriter.plan.tree.text(comma->getRHS()));
        rest = comma->getLHS();
    }
    values.push_back(rewriter.plan.tree.text(rest));
    const bool differ = std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
    return type->lanes == values.size() && differ && !rest->getType()->isVoidType() ? type : std::nullopt;
}

class CommaListCheck : public Observer {
public:
    using Observer::Observer;

    [[nodiscard]] bool watchesConstant(const clang::Stmt* node) const override {
        return intendedVector(rewriter, node).has_value();
    }

    void onValue(const clang::Expr* value, std::string& text) override {
        if (const auto type = intendedVector(rewriter, value)) {
            text = fmt::format(
                "({}, {})", rewriter.require("false", {.rule = Rule::VectorWithoutType, .type = type->name()}, value),
                text);
        }
    }
};

}  // namespace

std::unique_ptr<Observer> checkCommaList(Rewriter& rewriter) {
    return std::make_unique<CommaListCheck>(rewriter);
}

}  // namespace clcheck
