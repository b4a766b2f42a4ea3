#include "compiler/rewrite/predication.hpp"

#include <algorithm>

#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/statements.hpp"

namespace clcheck {
namespace {

/// The points of a statement at which a work-item can carry on.
enum class Point { Start, Else, End, NextRound, AfterJumps };

unsigned pointOf(Rewriter& rewriter, const clang::Stmt* statement, Point point) {
    return rewriter.numberFor(statement, 1 + static_cast<int>(point));
}

std::string resumeAt(unsigned point) {
    return fmt::format("if (clc_off == {}) clc_off = 0;\n", point);
}

std::string skipUnless(Rewriter& rewriter, const clang::Expr* condition, unsigned point) {
    if (condition == nullptr) {
        return {};
    }
    const std::string hoisted = hoistBarriers(rewriter, condition);
    return fmt::format("{}if (!clc_off && !({})) clc_off = {};\n", hoisted, rewriteValue(rewriter, condition), point);
}

/// Whether predication reaches the label itself, rather than a statement around it.
bool isPredicatedLabel(const KernelCode& code, const clang::Stmt* label) {
    const clang::Stmt* outer = code.parent(label);
    return isa<clang::SwitchCase, clang::LabelStmt>(outer) ? isPredicatedLabel(code, outer) : code.hasBarrier(outer);
}

std::string predicateChunk(Rewriter& rewriter, const clang::Stmt* statement) {
    const std::string hoisted = hoistBarriers(rewriter, statement);
    rewriter.scope.chunk = statement;
    rewriter.scope.chunkEnd = rewriter.freshName("end");
    const std::string text = rewriteStatement(rewriter, statement);
    rewriter.scope.chunk = nullptr;
    return fmt::format("{}if (!clc_off) {{\n{}}}\n{}:;\n", hoisted, text, rewriter.scope.chunkEnd);
}

std::string predicateBranch(Rewriter& rewriter, const clang::IfStmt* branch) {
    const unsigned otherwise = pointOf(rewriter, branch, Point::Else);
    const unsigned end = pointOf(rewriter, branch, Point::End);
    std::string text = skipUnless(rewriter, branch->getCond(), otherwise);
    text += predicate(rewriter, branch->getThen());
    if (branch->getElse() == nullptr) {
        return text + resumeAt(otherwise);
    }
    text += fmt::format("if (!clc_off) clc_off = {};\n", end) + resumeAt(otherwise);
    return text + predicate(rewriter, branch->getElse()) + resumeAt(end);
}

std::string predicateLoop(Rewriter& rewriter, const clang::Stmt* statement, const Loop& loop) {
    const unsigned end = pointOf(rewriter, statement, Point::End);
    const bool testsLast = isa<clang::DoStmt>(statement);
    const std::string start = predicate(rewriter, loop.start);
    std::string round = testsLast ? "" : skipUnless(rewriter, loop.condition, end);
    round += "if (!clc_vote(clc, !clc_off)) break;\nclc_spacer();\n";
    round += predicate(rewriter, loop.body);
    round += resumeAt(pointOf(rewriter, statement, Point::NextRound));
    round += testsLast ? skipUnless(rewriter, loop.condition, end) : predicate(rewriter, loop.step);
    return fmt::format("{{\n{}for (;; clc_end_round(clc)) {{\n{}}}\nclc_spacer();\n{}}}\n", start, round,
                       resumeAt(end));
}

std::string predicateSwitch(Rewriter& rewriter, const clang::SwitchStmt* selection) {
    const unsigned end = pointOf(rewriter, selection, Point::End);
    std::string cases;
    for (const auto* label = selection->getSwitchCaseList(); label != nullptr; label = label->getNextSwitchCase()) {
        if (!isPredicatedLabel(rewriter.code, label)) {
            throw Unsupported("a case label leads into another statement", label->getBeginLoc());
        }
        const Span head{rewriter.plan.tree.span(label).begin, rewriter.plan.tree.span(label->getSubStmt()).begin};
        cases +=
            fmt::format("{} clc_off = {}; break;\n", rewriter.text.of(head), pointOf(rewriter, label, Point::Start));
    }
    std::string text = hoistBarriers(rewriter, selection->getCond());
    text += fmt::format("if (!clc_off) {{\nclc_off = {};\nswitch ({}) {{\n{}}}\n}}\n", end,
                        rewriteValue(rewriter, selection->getCond()), cases);
    return text + predicate(rewriter, selection->getBody()) + resumeAt(end);
}

/// After a statement of a block: the whole group goes back to an earlier label if any work-item wants to.
std::string followBackwardJumps(Rewriter& rewriter, const clang::Stmt* statement) {
    const auto* block = dyn_cast<clang::CompoundStmt>(rewriter.code.parent(statement));
    std::string text;
    forEachNode(block != nullptr && rewriter.code.hasGoto() ? statement : nullptr, [&](const clang::Stmt* node) {
        const auto* jump = dyn_cast<clang::GotoStmt>(node);
        const clang::LabelStmt* label = jump == nullptr ? nullptr : jump->getLabel()->getStmt();
        if (label == nullptr || rewriter.plan.tree.span(label).begin > rewriter.plan.tree.span(jump).begin ||
            !isPredicatedLabel(rewriter.code, label) || !rewriter.code.encloses(block, label)) {
            return;
        }
        if (label == statement || !rewriter.code.encloses(statement, label)) {
            text += fmt::format(
                "if (clc_vote(clc, clc_off == {0})) {{\nif (!clc_off) clc_off = {1};\n"
                "clc_end_round(clc);\ngoto clc_label{0};\n}}\n{2}",
                pointOf(rewriter, label, Point::Start), pointOf(rewriter, statement, Point::AfterJumps),
                resumeAt(pointOf(rewriter, statement, Point::AfterJumps)));
        }
    });
    return text;
}

std::string predicateUnlabeled(Rewriter& rewriter, const clang::Stmt* statement) {
    if (const auto* declaration = dyn_cast<clang::DeclStmt>(statement)) {
        return rewriteDeclaration(rewriter, declaration, "!clc_off");
    }
    if (!rewriter.code.hasBarrier(statement)) {
        return predicateChunk(rewriter, statement);
    }
    if (const auto* block = dyn_cast<clang::CompoundStmt>(statement)) {
        return "{\n" + rewriteBlockContents(rewriter, block, predicate) + "}\n";
    }
    if (const auto loop = asLoop(statement)) {
        return predicateLoop(rewriter, statement, *loop);
    }
    if (const auto* branch = dyn_cast<clang::IfStmt>(statement)) {
        return predicateBranch(rewriter, branch);
    }
    if (const auto* selection = dyn_cast<clang::SwitchStmt>(statement)) {
        return predicateSwitch(rewriter, selection);
    }
    const auto* attributed = dyn_cast<clang::AttributedStmt>(statement);
    return attributed != nullptr ? predicate(rewriter, attributed->getSubStmt()) : predicateChunk(rewriter, statement);
}

}  // namespace

std::string predicate(Rewriter& rewriter, const clang::Stmt* statement) {
    if (statement == nullptr) {
        return {};
    }
    std::string text;
    const clang::Stmt* inner = statement;
    while (isa<clang::SwitchCase, clang::LabelStmt>(inner)) {
        const unsigned start = pointOf(rewriter, inner, Point::Start);
        text += fmt::format("clc_label{}:\n{}", start, resumeAt(start));
        inner = isa<clang::LabelStmt>(inner) ? cast<clang::LabelStmt>(inner)->getSubStmt()
                                             : cast<clang::SwitchCase>(inner)->getSubStmt();
    }
    text += rewriteArrival(rewriter, inner, true);
    text += predicateUnlabeled(rewriter, inner);
    return text + followBackwardJumps(rewriter, statement);
}

std::optional<std::string> leaveChunk(Rewriter& rewriter, const clang::Stmt* jump) {
    const clang::Stmt* chunk = rewriter.scope.chunk;
    const clang::Stmt* target = nullptr;
    Point point = Point::End;
    if (const auto* toLabel = dyn_cast<clang::GotoStmt>(jump)) {
        target = toLabel->getLabel()->getStmt();
        point = Point::Start;
    } else if (isa<clang::BreakStmt, clang::ContinueStmt>(jump)) {
        target = rewriter.code.jumpTarget(jump);
        point = isa<clang::BreakStmt>(jump) ? Point::End : Point::NextRound;
    } else if (isa<clang::ReturnStmt>(jump)) {
        target = rewriter.scope.function->getBody();
    }
    if (chunk == nullptr || target == nullptr || rewriter.code.encloses(chunk, target)) {
        return std::nullopt;
    }
    if (point == Point::Start &&
        !(isPredicatedLabel(rewriter.code, target) && rewriter.code.encloses(rewriter.code.parent(target), jump))) {
        throw Unsupported("a goto leads into another statement", jump->getBeginLoc());
    }
    return fmt::format("{{\nclc_off = {};\ngoto {};\n}}\n", pointOf(rewriter, target, point), rewriter.scope.chunkEnd);
}

}  // namespace clcheck
