// What floats do and real numbers do not: they round, are fused, and may be no numbers.

#include <algorithm>

#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

bool isRealProduct(const clang::Expr* node) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(node->IgnoreParenImpCasts());
    return binary != nullptr && binary->getOpcode() == clang::BO_Mul && isReal(binary);
}

bool mayBeFused(const clang::Stmt* node) {
    const auto* sum = dyn_cast<clang::BinaryOperator>(node);
    if (sum == nullptr) {
        return false;
    }
    const bool accumulates = sum->getOpcode() == clang::BO_AddAssign || sum->getOpcode() == clang::BO_SubAssign;
    return (sum->isAdditiveOp() && isRealProduct(sum->getLHS())) ||
           ((sum->isAdditiveOp() || accumulates) && isRealProduct(sum->getRHS()));
}

void forbidFusing(Editor& editor) {
    std::vector<const clang::Stmt*> sums;
    std::ranges::copy_if(editor.code.nodes(), std::back_inserter(sums), mayBeFused);
    if (sums.empty()) {
        return;
    }
    // One that accumulates is the likeliest to matter.
    const auto accumulating = std::ranges::find_if(sums, changedPlace);
    const MaybeExtent named = editor.text.extent(accumulating == sums.end() ? sums.front() : *accumulating);
    const clang::FunctionDecl* first = editor.code.function(sums.front());
    for (const clang::Stmt* sum : sums) {
        const clang::FunctionDecl* function = editor.code.function(sum);
        first =
            editor.tree.span(function->getBody()).begin < editor.tree.span(first->getBody()).begin ? function : first;
    }
    const MaybeExtent place = startOf(editor.text.extent(clang::SourceRange(first->getBeginLoc())));
    if (!named || !place || named->file != place->file) {
        return;
    }
    const std::size_t lineStart = editor.text.files().at(place->file).rfind('\n', place->begin) + 1;
    editor
        .add({{Extent{place->file, lineStart, lineStart}, "#pragma OPENCL FP_CONTRACT OFF\n"}}, 14,
             fmt::format("do not let the compiler fuse a product with its sum, as it may in {}",
                         quoteCode(editor.text.of(named))))
        .line = editor.text.lineOf(named->file, named->begin);
}

void widenTypedefs(Editor& editor) {
    for (const clang::Decl* declaration : editor.tree.declarations()) {
        const auto* alias = dyn_cast<clang::TypedefDecl>(declaration);
        if (alias != nullptr && editor.typeName(alias->getUnderlyingType()) == "float") {
            editor.add({{editor.text.extent(alias->getTypeSourceInfo()->getTypeLoc().getSourceRange()), "double"}}, 22,
                       fmt::format("let `{}` be a `double`", alias->getNameAsString()));
        }
    }
}

/// Zero times a NaN is a NaN, so a factor of 0 does not switch off memory that was never set.
void skipZeroFactor(Editor& editor, const clang::BinaryOperator* product) {
    for (const clang::Expr* side : {product->getLHS(), product->getRHS()}) {
        const clang::VarDecl* factor = namedVariable(side->IgnoreParenImpCasts());
        const clang::Expr* other = side == product->getLHS() ? product->getRHS() : product->getLHS();
        if (factor != nullptr && isa<clang::ParmVarDecl>(factor) && factor->getType()->isRealFloatingType() &&
            isa<clang::ArraySubscriptExpr, clang::CallExpr>(other->IgnoreParenImpCasts())) {
            editor.add(editor.wrap(product, factor->getNameAsString() + " == 0 ? 0 : @", Choosing), 17);
        }
    }
}

}  // namespace

void proposeFloatingPoint(Editor& editor) {
    forbidFusing(editor);
    widenTypedefs(editor);
    for (const clang::Stmt* node : editor.code.nodes()) {
        const auto* value = dyn_cast<clang::Expr>(node);
        if (value == nullptr || !isOperand(editor, value) || !isReal(value)) {
            continue;
        }
        if (isa<clang::BinaryOperator>(value) && isRealProduct(value)) {
            skipZeroFactor(editor, cast<clang::BinaryOperator>(value));
        }
        if (isa<clang::CallExpr, clang::BinaryOperator>(value) && !value->getType()->isVectorType() &&
            editor.code.precedenceAt(value) <= Assigning) {
            editor.add(editor.wrap(value, "isfinite(@) ? @ : 0", Choosing), 32).inventsValue = true;
        }
    }
}

}  // namespace clcheck::edits
