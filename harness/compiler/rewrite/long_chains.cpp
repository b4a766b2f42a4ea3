#include "compiler/rewrite/long_chains.hpp"

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {
namespace {

constexpr unsigned deepestUncut = 32;
constexpr unsigned linksPerPiece = 12;

bool canBeCut(const clang::Expr* node) {
    const clang::QualType type = node->getType();
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    // A product must stay in the sum that it may be fused with.
    const bool mayFuse = binary != nullptr && binary->getOpcode() == clang::BO_Mul && type->hasFloatingRepresentation();
    const bool isOperation =
        binary != nullptr || isa<clang::CallExpr>(node) || (isa<clang::CastExpr>(node) && loadedPlace(node) != nullptr);
    return isOperation && !mayFuse && (type->isArithmeticType() || type->isVectorType() || type->isVoidType());
}

/// What a check does around a single assignment stays around all of its value.
bool startsChain(const clang::Expr* node) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    if (binary != nullptr && binary->isAssignmentOp()) {
        return changedPlace(binary->getRHS()->IgnoreParenImpCasts()) != nullptr;
    }
    return binary != nullptr || isa<clang::CallExpr>(node) || (isa<clang::CastExpr>(node) && canBeCut(node));
}

}  // namespace

unsigned LongChains::heightOf(const clang::Stmt* node) const {
    if (const auto known = heights_.find(node); known != heights_.end()) {
        return known->second;
    }
    unsigned height = 0;
    for (const clang::Stmt* child : evaluatedChildren(node)) {
        height = std::max(height, heightOf(child));
    }
    return heights_[node] = height + 1;
}

bool LongChains::isDeep(const clang::Stmt* node) const {
    return heightOf(node) > deepestUncut;
}

const clang::Expr* LongChains::nextLink(const clang::Expr* node) const {
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    if (binary != nullptr && (binary->isAssignmentOp() || binary->isLogicalOp() || binary->isCommaOp())) {
        // Clang evaluates the right side of an assignment first.
        return binary->isAssignmentOp() ? binary->getRHS() : binary->getLHS();
    }
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(node)) {
        return choice->getCond();
    }
    if (!isa<clang::BinaryOperator, clang::UnaryOperator, clang::ParenExpr, clang::CastExpr, clang::CallExpr,
             clang::ArraySubscriptExpr>(node)) {
        return nullptr;
    }
    const auto operands = evaluatedChildren(node);
    const auto deepest = std::ranges::max_element(operands, {}, [&](const auto* child) { return heightOf(child); });
    const auto hasEffects = [&](const clang::Stmt* operand) {
        return cast<clang::Expr>(operand)->HasSideEffects(rewriter_.context);
    };
    const bool keepsOrder = std::all_of(operands.begin(), deepest, [&](const clang::Stmt* earlier) {
        const bool isFixed = cast<clang::Expr>(earlier)->getType()->isFunctionPointerType() ||
                             cast<clang::Expr>(earlier)->isEvaluatable(rewriter_.context);
        return isFixed || (!hasEffects(earlier) && !hasEffects(*deepest));
    });
    return deepest != operands.end() && keepsOrder ? cast<clang::Expr>(*deepest) : nullptr;
}

std::string LongChains::rewrite(const clang::Expr* expression, const std::function<std::string()>& rewriteUncut) {
    if (const auto link = links_.find(expression); link != links_.end()) {
        Steps* pieces = link->second;
        std::string text = rewriteUncut();
        if (pieces == nullptr) {
            return text;
        }
        if (expression->getType()->isVoidType()) {
            pieces->add(text);
            return "((void)0)";
        }
        return rewriter_.hold(*pieces, expression->getType(), text);
    }
    if (!startsChain(expression) || !isDeep(expression)) {
        return rewriteUncut();
    }
    Steps pieces;
    std::vector<const clang::Expr*> path;
    unsigned sinceCut = 0;
    for (const clang::Expr* link = nextLink(expression); link != nullptr; link = nextLink(link)) {
        const bool cuts = ++sinceCut >= linksPerPiece && canBeCut(link);
        sinceCut = cuts ? 0 : sinceCut;
        links_[path.emplace_back(link)] = cuts ? &pieces : nullptr;
    }
    const std::string rest = rewriteUncut();
    for (const clang::Expr* link : path) {
        links_.erase(link);
    }
    return pieces.then(rest);
}

}  // namespace clcheck
