// Rows taken for columns, and an index split by the wrong length.

#include "compiler/edits/case_values.hpp"
#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

const clang::BinaryOperator* asOperation(const clang::Stmt* node, clang::BinaryOperatorKind kind) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    return binary != nullptr && binary->getOpcode() == kind && binary->getType()->isIntegerType() ? binary : nullptr;
}

void collectTerms(const clang::Expr* sum, std::vector<const clang::Expr*>& terms) {
    if (const auto* binary = asOperation(sum->IgnoreImpCasts(), clang::BO_Add)) {
        collectTerms(binary->getLHS(), terms);
        collectTerms(binary->getRHS(), terms);
    } else {
        terms.push_back(sum->IgnoreImpCasts());
    }
}

/// From `a * n + b` to `b * n + a`, also with another `n`.
void transpose(Editor& editor, const clang::Expr* sum) {
    std::vector<const clang::Expr*> terms;
    collectTerms(sum, terms);
    for (const clang::Expr* term : terms) {
        const auto* product = asOperation(term, clang::BO_Mul);
        if (product == nullptr) {
            continue;
        }
        std::string rest;
        for (const clang::Expr* other : terms) {
            rest += other == term ? "" : (rest.empty() ? "" : " + ") + editor.text.of(other);
        }
        const bool isSingle = terms.size() == 2 && precedenceOf(terms[terms[0] == term ? 1 : 0]) >= Multiplying;
        const std::string row = isSingle ? rest : "(" + rest + ")";
        const auto offer = [&](const std::string& length, const clang::Expr* column, int cost) -> Candidate& {
            const std::string text = editor.operand(column->IgnoreParenImpCasts(), Adding);
            return editor.add(editor.replace(sum, fmt::format("{} * {} + {}", row, length, text), Adding), cost);
        };
        offer(editor.text.of(product->getRHS()), product->getLHS(), editor.costGiven(13, {"transposed"})).mutantSort =
            MutantSort::Order;
        offer(editor.operand(product->getLHS(), Prefix), product->getRHS(), 19);
        for (const clang::VarDecl* length : editor.code.variablesAt(sum)) {
            if (isa<clang::ParmVarDecl>(length) && length->getType()->isIntegerType()) {
                offer(length->getNameAsString(), product->getLHS(), editor.costGiven(18, {"transposed"}));
            }
        }
    }
}

/// `id / n` and `id % n` belong together.
void resplit(Editor& editor, const clang::BinaryOperator* quotient) {
    for (const clang::Stmt* node : editor.code.nodes()) {
        const auto* remainder = asOperation(node, clang::BO_Rem);
        if (remainder == nullptr || editor.code.function(node) != editor.code.function(quotient) ||
            editor.text.of(remainder->getRHS()) != editor.text.of(quotient->getRHS())) {
            continue;
        }
        const auto divideBy = [&](const std::string& length) {
            return std::vector<Change>{{editor.text.extent(quotient->getRHS()), length, quotient, Reach::Node},
                                       {editor.text.extent(remainder->getRHS()), length, remainder, Reach::Node}};
        };
        for (const clang::VarDecl* length : editor.code.variablesAt(quotient)) {
            if (length->getType()->isIntegerType()) {
                editor.add(divideBy(length->getNameAsString()), 13).steersControl = true;
            }
        }
        editor
            .add({editor.replaceToken(quotient, quotient->getOperatorLoc(), "%", Reach::Node),
                  editor.replaceToken(remainder, remainder->getOperatorLoc(), "/", Reach::Node)},
                 14)
            .mutantSort = MutantSort::Order;
        const CaseValues values(editor, editor.code.function(quotient));
        for (const std::string& name : values.untaken()) {
            std::vector<Change> changes = divideBy(name);
            std::string message =
                fmt::format("split the index by `{}`, not by {}", name, quoteCode(editor.text.of(quotient->getRHS())));
            values.take({name}, changes, message);
            editor.add(changes, 14, message);
        }
    }
}

}  // namespace

void proposeIndexing(Editor& editor, const clang::Expr* node) {
    if (asOperation(node, clang::BO_Add) != nullptr &&
        asOperation(editor.code.parent(node), clang::BO_Add) == nullptr) {
        transpose(editor, node);
    }
    if (const auto* quotient = asOperation(node, clang::BO_Div)) {
        resplit(editor, quotient);
    }
    const auto* outer = dyn_cast<clang::ArraySubscriptExpr>(node);
    const auto* inner =
        outer == nullptr ? nullptr : dyn_cast<clang::ArraySubscriptExpr>(outer->getBase()->IgnoreImpCasts());
    if (inner != nullptr) {
        editor
            .add({{editor.text.extent(inner->getIdx()), editor.text.of(outer->getIdx()), node, Reach::Node},
                  {editor.text.extent(outer->getIdx()), editor.text.of(inner->getIdx()), node, Reach::Node}},
                 12)
            .mutantSort = MutantSort::Order;
    }
}

}  // namespace clcheck::edits
