#include "compiler/rewrite/statements.hpp"

#include "compiler/analysis/loop_progress.hpp"
#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/hoisted_checks.hpp"
#include "compiler/rewrite/predication.hpp"

namespace clcheck {
namespace {

std::string rewriteOptional(Rewriter& rewriter, const clang::Expr* expression) {
    return expression == nullptr ? "" : rewriteValue(rewriter, expression);
}

/// Goes wherever a driver may add a barrier, which in a kernel that has one is also around any loop; see barrier.cl.
const char* spacerFor(const KernelCode& code, const clang::Stmt* statement) {
    const bool mayGetBarrier = code.hasBarrier(statement) ||
                               (code.hasBarrier(code.kernel()->getBody()) &&
                                anyNode(statement, [](const clang::Stmt* node) { return asLoop(node).has_value(); }));
    return mayGetBarrier ? "clc_spacer();\n" : "";
}

std::string rewriteInBraces(Rewriter& rewriter, const clang::Stmt* statement) {
    const std::string text = rewriteStatement(rewriter, statement);
    return isa<clang::CompoundStmt>(statement)
               ? text
               : fmt::format("{{\n{0}{1}{0}}}\n", spacerFor(rewriter.code, statement), text);
}

bool mayEndOnMemory(const KernelCode& code, const Loop& loop) {
    const auto constant = loop.condition == nullptr ? std::nullopt : constantInteger(code.context(), loop.condition);
    return !isCounted(code, loop) && !(constant && constant->isZero());
}

/// The loop without its start.
std::string rewriteRounds(Rewriter& rewriter, const clang::Stmt* statement, const Loop& loop) {
    std::string condition = rewriteOptional(rewriter, loop.condition);
    if (!rewriter.code.hasBarrier(statement) &&
        (mayEndOnMemory(rewriter.code, loop) || whyLoopMayNotEnd(rewriter.code, rewriter.ranges, loop))) {
        condition = allOf({"clc_has_patience(clc)", condition.empty() ? "" : "(" + condition + ")"});
    }
    std::string step = rewriteOptional(rewriter, loop.step);
    if (rewriter.code.hasBarrier(statement) && mayEndOnMemory(rewriter.code, loop)) {
        step += step.empty() ? "clc_end_round(clc)" : ", clc_end_round(clc)";
        condition = isa<clang::DoStmt>(statement) ? fmt::format("({}) && ({}, true)", condition, step) : condition;
    }
    const std::string body = rewriteInBraces(rewriter, loop.body);
    return isa<clang::DoStmt>(statement) ? fmt::format("do {} while ({});\n", body, condition)
                                         : fmt::format("for (; {}; {}) {}", condition, step, body);
}

std::string rewriteLoop(Rewriter& rewriter, const clang::Stmt* statement, const Loop& loop) {
    std::string text = loop.start == nullptr ? "" : rewriteStatement(rewriter, loop.start);
    if (auto test = hoistChecks(rewriter, statement)) {
        rewriter.scope.checkedAhead = std::move(test->covered);
        text += fmt::format("if ({}) {} else ", test->condition, rewriteRounds(rewriter, statement, loop));
        rewriter.scope.checkedAhead.clear();
    }
    return "{\n" + text + rewriteRounds(rewriter, statement, loop) + "}\n";
}

std::string rewriteReturn(Rewriter& rewriter, const clang::ReturnStmt* exit) {
    const clang::Expr* returned = exit->getRetValue();
    Steps steps;
    std::string value;
    if (returned != nullptr && returned->getType()->isPointerType()) {
        const Pointer pointer = rewritePointer(rewriter, returned);
        steps = pointer.steps;
        rewriter.notify(&Observer::onPointerReturn, exit, pointer.origin, steps);
        steps.add("clc->result_object = " + pointer.origin.object);
        steps.add("clc->result_offset = " + pointer.origin.offset.text());
        value = rewriter.keepSpace(returned->getType(), pointer.value);
    } else if (rewriter.scope.function->getReturnType()->isVoidType()) {
        steps.add(rewriteOptional(rewriter, returned));
    } else {
        value = rewriteOptional(rewriter, returned);
    }
    if (rewriter.scope.isPredicated) {
        steps.add(value.empty() ? "" : fmt::format("{} = ({})", rewriter.scope.result, value));
        return "{\n" + steps.asStatement() + leaveChunk(rewriter, exit).value_or("") + "}\n";
    }
    steps.add(rewriter.scope.function == rewriter.code.kernel() ? leaveKernel(rewriter) : Steps{});
    return fmt::format("{{\n{}return {};\n}}\n", steps.asStatement(), value);
}

std::string rewriteLabeled(Rewriter& rewriter, const clang::Stmt* statement, const clang::Stmt* inner) {
    const Span label{rewriter.plan.tree.span(statement).begin, rewriter.plan.tree.span(inner).begin};
    return rewriter.text.of(label) + ";\n" + rewriteStatement(rewriter, inner);
}

std::string rewriteBareStatement(Rewriter& rewriter, const clang::Stmt* statement) {
    if (const auto* expression = dyn_cast<clang::Expr>(statement)) {
        return rewriteValue(rewriter, expression) + ";\n";
    }
    if (const auto* block = dyn_cast<clang::CompoundStmt>(statement)) {
        return "{\n" + rewriteBlockContents(rewriter, block, rewriteStatement) + "}\n";
    }
    if (const auto* declaration = dyn_cast<clang::DeclStmt>(statement)) {
        return rewriteDeclaration(rewriter, declaration);
    }
    if (const auto loop = asLoop(statement)) {
        return rewriteLoop(rewriter, statement, *loop);
    }
    if (const auto* branch = dyn_cast<clang::IfStmt>(statement)) {
        std::string text = "if (" + rewriteValue(rewriter, branch->getCond()) + ") ";
        text += rewriteInBraces(rewriter, branch->getThen());
        const clang::Stmt* otherwise = branch->getElse();
        // Braces around each link of a long else-if chain would exceed the compiler's nesting limit.
        return otherwise == nullptr
                   ? text
                   : text + "else " +
                         (isa<clang::IfStmt>(otherwise) ? rewriteStatement : rewriteInBraces)(rewriter, otherwise);
    }
    if (const auto* selection = dyn_cast<clang::SwitchStmt>(statement)) {
        const std::string head = "switch (" + rewriteValue(rewriter, selection->getCond()) + ") ";
        return head + rewriteInBraces(rewriter, selection->getBody());
    }
    if (const auto* label = dyn_cast<clang::SwitchCase>(statement)) {
        return rewriteLabeled(rewriter, label, label->getSubStmt());
    }
    if (const auto* label = dyn_cast<clang::LabelStmt>(statement)) {
        return rewriteLabeled(rewriter, label, label->getSubStmt());
    }
    if (const auto* attributed = dyn_cast<clang::AttributedStmt>(statement)) {
        return rewriteStatement(rewriter, attributed->getSubStmt());
    }
    if (const auto* exit = dyn_cast<clang::ReturnStmt>(statement)) {
        return rewriteReturn(rewriter, exit);
    }
    if (isa<clang::AsmStmt>(statement)) {
        throw Unsupported("it has inline assembly", statement->getBeginLoc());
    }
    return leaveChunk(rewriter, statement).value_or(rewriter.text.of(statement) + ";\n");
}

}  // namespace

Steps leaveKernel(Rewriter& rewriter) {
    Steps steps;
    rewriter.notify(&Observer::atKernelExit, steps);
    steps.add("clc_finish(clc)");
    steps.add(rewriter.code.hasBarrier(rewriter.code.kernel()->getBody()) ? "clc_spacer()" : "");
    return steps;
}

std::string rewriteBlockContents(Rewriter& rewriter, const clang::CompoundStmt* block,
                                 std::string (*rewrite)(Rewriter&, const clang::Stmt*)) {
    std::vector<StatementRuns::Rewritten> parts;
    const char* spacer = spacerFor(rewriter.code, block);
    unsigned previousEnd = rewriter.plan.tree.span(block).begin;
    for (const clang::Stmt* statement : block->body()) {
        const Span span = rewriter.plan.tree.span(statement);
        // A function's own leading pragmas are put before its temporaries.
        const bool isFirst = statement == block->body_front() && rewriter.code.parent(block) == nullptr;
        const std::string pragmas = isFirst ? "" : rewriter.text.pragmasIn({previousEnd, span.begin});
        parts.emplace_back(statement, pragmas + spacer + rewrite(rewriter, statement));
        previousEnd = span.end;
    }
    return rewriter.outliner.runs.join(parts, spacer) + spacer;
}

std::string rewriteArrival(Rewriter& rewriter, const clang::Stmt* statement, bool mayBeOff) {
    Steps steps;
    if (!isElseIf(rewriter.code, statement)) {
        rewriter.notify(&Observer::onArrival, statement, steps);
    }
    return mayBeOff && !steps.empty() ? onlyIf("!clc_off", steps.then("(void)0")) + ";\n" : steps.asStatement();
}

bool isElseIf(const KernelCode& code, const clang::Stmt* statement) {
    const auto* outer = dyn_cast_or_null<clang::IfStmt>(code.parent(statement));
    return outer != nullptr && outer->getElse() == statement && isa<clang::IfStmt>(statement);
}

std::string rewriteStatement(Rewriter& rewriter, const clang::Stmt* statement) {
    // Predication has announced a chunk already.
    const std::string arrival = statement == rewriter.scope.chunk ? "" : rewriteArrival(rewriter, statement, false);
    Steps steps;
    rewriter.notify(&Observer::beforeStatement, statement, steps);
    const std::string text = rewriteBareStatement(rewriter, statement);
    // Braces would end the scope of a declaration, which is never the whole body of another statement.
    const bool needsBraces = !steps.empty() && !isa<clang::DeclStmt>(statement);
    return arrival + (needsBraces ? "{\n" + steps.asStatement() + text + "}\n" : steps.asStatement() + text);
}

}  // namespace clcheck
