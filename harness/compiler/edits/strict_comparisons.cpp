// `<` for a `<=` that lets an index go one past the end, and `>=` for a `>` that fails to stop it.

#include <algorithm>

#include "compiler/edits/case_values.hpp"
#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

/// A comparison on the way to an access, and the outcome with which the access is reached.
struct Test {
    const clang::BinaryOperator* comparison;
    bool holds;
};

void collectTests(const clang::Expr* condition, bool holds, std::vector<Test>& tests) {
    const auto* binary =
        condition == nullptr ? nullptr : dyn_cast<clang::BinaryOperator>(condition->IgnoreParenImpCasts());
    if (binary != nullptr && binary->getOpcode() == (holds ? clang::BO_LAnd : clang::BO_LOr)) {
        collectTests(binary->getLHS(), holds, tests);
        collectTests(binary->getRHS(), holds, tests);
    } else if (binary != nullptr && binary->isRelationalOp()) {
        tests.push_back({binary, holds});
    }
}

bool leaves(const clang::Stmt* statement) {
    const auto* block = dyn_cast<clang::CompoundStmt>(statement);
    return block != nullptr ? !block->body_empty() && leaves(block->body_back())
                            : isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt>(statement);
}

std::vector<Test> testsBefore(const Editor& editor, const clang::Stmt* access) {
    std::vector<Test> tests;
    for (const clang::Stmt* node = access; const clang::Stmt* above = editor.code.parent(node); node = above) {
        if (const auto loop = asLoop(above)) {
            collectTests(loop->condition, true, tests);
        } else if (const auto* branch = dyn_cast<clang::IfStmt>(above)) {
            collectTests(branch->getCond(), node != branch->getElse(), tests);
        } else if (const auto* choice = dyn_cast<clang::ConditionalOperator>(above)) {
            collectTests(choice->getCond(), node != choice->getFalseExpr()->IgnoreImpCasts(), tests);
        } else if (const auto* block = dyn_cast<clang::CompoundStmt>(above)) {
            for (const auto* earlier = block->body_begin(); earlier != block->body_end() && *earlier != node;
                 ++earlier) {
                if (const auto* exit = dyn_cast<clang::IfStmt>(*earlier); exit != nullptr && leaves(exit->getThen())) {
                    collectTests(exit->getCond(), false, tests);
                }
            }
        }
    }
    return tests;
}

/// Whether the variable counts elements or rows from the start, as in `j` and `row * n + j`, and not in `x + dx`.
bool countsFromStart(const clang::VarDecl* variable, const clang::Expr* index) {
    index = index->IgnoreParenCasts();
    if (const clang::VarDecl* named = namedVariable(index)) {
        return named == variable ||
               (named->hasInit() && !initializerNamesItself(named) && countsFromStart(variable, named->getInit()));
    }
    const auto* binary = dyn_cast<clang::BinaryOperator>(index);
    if (binary == nullptr || (binary->getOpcode() != clang::BO_Add && binary->getOpcode() != clang::BO_Mul)) {
        return false;
    }
    const auto isProduct = [](const clang::Stmt* side) {
        const auto* inner = dyn_cast<clang::BinaryOperator>(cast<clang::Expr>(side)->IgnoreParenCasts());
        return inner != nullptr && inner->getOpcode() == clang::BO_Mul;
    };
    return (binary->getOpcode() == clang::BO_Mul || std::ranges::any_of(binary->children(), isProduct)) &&
           (countsFromStart(variable, binary->getLHS()) || countsFromStart(variable, binary->getRHS()));
}

void tighten(Editor& editor, const Test& test, const clang::ArraySubscriptExpr* access) {
    const clang::BinaryOperatorKind own = test.comparison->getOpcode();
    const clang::BinaryOperatorKind lets = test.holds ? own : clang::BinaryOperator::negateComparisonOp(own);
    const clang::VarDecl* counter =
        namedVariable(lets == clang::BO_LE ? test.comparison->getLHS() : test.comparison->getRHS());
    if ((lets != clang::BO_LE && lets != clang::BO_GE) || counter == nullptr ||
        !countsFromStart(counter, access->getIdx())) {
        return;
    }
    const clang::BinaryOperatorKind strict = lets == clang::BO_LE ? clang::BO_LT : clang::BO_GT;
    const std::string sign =
        clang::BinaryOperator::getOpcodeStr(test.holds ? strict : clang::BinaryOperator::negateComparisonOp(strict))
            .str();
    // A loop from 1 to `n` has the right number of rounds, and the wrong index.
    const auto start = counter->hasInit() ? constantInteger(editor.tree.context(), counter->getInit()) : std::nullopt;
    editor
        .addRemedy({editor.replaceToken(test.comparison, test.comparison->getOperatorLoc(), sign, Reach::Node)}, 9, {})
        .skipsWork = start && !start->isZero();
}

}  // namespace

void proposeStrictComparisons(Editor& editor) {
    for (const clang::Stmt* node : editor.code.nodes()) {
        const auto* access = dyn_cast<clang::ArraySubscriptExpr>(node);
        if (access == nullptr || symptomsAt(editor, node, {Kind::OutOfBounds}).empty()) {
            continue;
        }
        for (const Test& test : testsBefore(editor, access)) {
            if (editor.code.has(test.comparison)) {
                tighten(editor, test, access);
            }
        }
    }
}

}  // namespace clcheck::edits
