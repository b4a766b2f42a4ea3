// Guards, clamps and loop limits for an access out of bounds, and a guard for a division by zero.

#include <algorithm>

#include "compiler/analysis/builtins.hpp"
#include "compiler/edits/case_values.hpp"
#include "compiler/edits/neutral_value.hpp"
#include "compiler/edits/proposals.hpp"
#include "compiler/edits/surplus_guards.hpp"

namespace clcheck::edits {
namespace {

/// Unless the work-items that it stops are surplus, the index may just be the wrong one.
void guardAccess(Editor& editor, const clang::ArraySubscriptExpr* access, const Bound& limit, bool isSurplus) {
    const clang::Expr* index = access->getIdx()->IgnoreImpCasts();
    const std::string below = editor.operand(index, Adding) + " < " + limit.text;
    const std::string inside = editor.operand(index, Adding) + " >= 0 && " + below;
    const clang::Stmt* store = editor.code.parent(access);
    const std::string quoted = quoteCode(editor.text.of(access));
    if (index->HasSideEffects(editor.tree.context())) {
        return;
    }
    const auto offer = [&](const Change& change, int cost, std::string message, bool skipsWork) -> Candidate& {
        Candidate& candidate = editor.addRemedy({change}, cost, std::move(message));
        candidate.skipsWork = skipsWork;
        candidate.assumedBounds = limit.assumed;
        return candidate;
    };
    for (int cost = 20; const std::string& test : {below, inside}) {
        if (editor.code.isValue(access)) {
            const auto neutral = neutralValueAt(editor, access);
            const std::string value = neutral.value_or("0");
            offer(editor.replace(access, fmt::format("{} ? {} : {}", test, editor.text.of(access), value), Choosing),
                  ++cost, fmt::format("take {} for {} outside the buffer", value, quoted), !isSurplus)
                .inventsValue = !neutral;
        } else if (editor.code.isDiscarded(store) && isa<clang::CompoundStmt>(editor.code.parent(store))) {
            offer(editor.replace(store, fmt::format("if ({}) {}", test, editor.text.of(store))), ++cost,
                  fmt::format("store to {} only inside the buffer", quoted), !isSurplus);
        }
    }
    if (editor.code.isValue(access) && editor.typeName(index->getType()) == "int") {
        offer(editor.wrap(index, fmt::format("clamp(@, 0, {} - 1)", limit.text)), 23,
              fmt::format("clamp the index of {}", quoted), true);
    }
}

/// Ends each loop around the access at a size that the kernel knows.
void limitLoops(Editor& editor, const clang::Stmt* access, std::size_t axes) {
    for (const clang::Stmt* node = access; node != nullptr; node = editor.code.parent(node)) {
        const auto loop = asLoop(node);
        const auto counters = declaredVariables(loop ? loop->start : nullptr);
        if (counters.empty() || loop->condition == nullptr) {
            continue;
        }
        const clang::Expr* condition = loop->condition->IgnoreImpCasts();
        const auto offer = [&](const std::string& limit, int cost) {
            const std::string test = counters[0]->getNameAsString() + " < " + limit;
            editor
                .add({editor.wrap(condition, "@ && " + test, Both)}, cost,
                     fmt::format("go on with the loop only while `{}`", test))
                .limits = {limit};
        };
        for (const clang::VarDecl* limit : editor.code.variablesAt(node)) {
            if (limit->getType()->isIntegerType()) {
                offer(limit->getNameAsString(), 16);
            }
        }
        for (std::size_t axis = 0; axis < axes; ++axis) {
            offer(fmt::format("(int)get_global_size({})", axis), 17);
        }
    }
}

void fixAccess(Editor& editor, const clang::ArraySubscriptExpr* access, const clang::VarDecl* object) {
    const clang::FunctionDecl* function = editor.code.function(access);
    const CaseValues values(editor, function);
    limitLoops(editor, access, values.launch().global.size());
    if (const auto* array = editor.tree.context().getAsConstantArrayType(object->getType())) {
        guardAccess(editor, access, {std::to_string(array->getSize().getZExtValue())}, false);
    }
    const auto buffer = values.launch().buffers.find(object->getNameAsString());
    if (buffer == values.launch().buffers.end() || buffer->second.dimensions.empty()) {
        return;
    }
    if (!anyNode(function->getBody(), [](const clang::Stmt* node) { return builtinOf(node).team != Team::None; })) {
        proposeSurplusGuards(editor, values, access, buffer->second);
    }
    const bool isSurplus =
        globalIdAxis(editor, access->getIdx()) && !storesToLargerBuffer(editor, values, function, buffer->second);
    for (const Bound& bound : values.boundsOf(buffer->second.elements)) {
        if (std::ranges::find_first_of(bound.names, values.untaken()) == bound.names.end()) {
            guardAccess(editor, access, bound, isSurplus);
        }
    }
}

}  // namespace

void proposeBounds(Editor& editor) {
    for (const clang::Stmt* node : editor.code.nodes()) {
        const auto* access = dyn_cast<clang::ArraySubscriptExpr>(node);
        const clang::VarDecl* object = access == nullptr ? nullptr : namedVariable(access->getBase());
        if (object != nullptr && std::ranges::count(symptomsAt(editor, node, {Kind::OutOfBounds}), object->getName(),
                                                    &fix::Symptom::object) > 0) {
            fixAccess(editor, access, object);
        }
        const auto* division = dyn_cast<clang::BinaryOperator>(node);
        if (division == nullptr || (division->getOpcode() != clang::BO_Div && division->getOpcode() != clang::BO_Rem) ||
            division->getRHS()->isEvaluatable(editor.tree.context()) || !division->getType()->isRealType()) {
            continue;
        }
        const bool isAtFault = !symptomsAt(editor, node, {Kind::DivisionByZero, Kind::Suspicious}).empty();
        const std::string divisor = editor.operand(division->getRHS(), Adding);
        editor
            .addRemedy({editor.replace(node, fmt::format("{} == 0 ? 0 : {}", divisor, editor.text.of(node)), Choosing)},
                       isAtFault ? 18 : 30, fmt::format("take 0 where {} is 0", quoteCode(divisor)),
                       isAtFault ? Basis::Remedy : Basis::Search)
            .inventsValue = true;
    }
}

}  // namespace clcheck::edits
