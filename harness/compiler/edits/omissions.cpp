// A statement, a loop, a guard, an initialiser, a barrier or an atomic that is left out.

#include <algorithm>

#include "compiler/analysis/builtins.hpp"
#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

void removeLoop(Editor& editor, const clang::Stmt* node, const Loop& loop) {
    Candidate& removal = removeStatement(editor, node);
    // A macro that stands for a statement is often `do { ... } while (0)`.
    if (loop.condition == nullptr || !editor.text.extent(loop.condition)) {
        removal.mutantSort = MutantSort::Statement;
        return;
    }
    removal.message = "remove the loop with " + quoteCode(editor.text.of(loop.condition));
    removal.mutantSort = MutantSort::Loop;
    if (!isa<clang::DoStmt>(node) && !isa_and_nonnull<clang::Expr>(loop.start)) {
        removal.choices = editor.choicesFor({editor.replace(loop.condition->IgnoreImpCasts(), "0")});
    }
}

void removeJump(Editor& editor, const clang::Stmt* jump) {
    const clang::Stmt* arm = onlyJumps(editor.code.parent(jump)) ? editor.code.parent(jump) : jump;
    const auto* guard = dyn_cast_or_null<clang::IfStmt>(editor.code.parent(arm));
    if (guard == nullptr || guard->getElse() != nullptr) {
        removeStatement(editor, jump).mutantSort = MutantSort::Statement;
        return;
    }
    Candidate& removal = removeStatement(editor, guard);
    removal.mutantSort = MutantSort::Guard;
    removal.choices = editor.choicesFor({editor.replace(guard->getCond()->IgnoreImpCasts(), "0")});
}

void removeInitialiser(Editor& editor, const clang::VarDecl* variable) {
    if (!variable->hasInit() || variable->getType().isConstant(editor.tree.context()) ||
        spaceOf(variable->getType()) == AddressSpace::Constant ||
        !variable->getInit()->isConstantInitializer(editor.tree.context(), false)) {
        return;
    }
    if (MaybeExtent value = editor.text.extent(variable->getInit())) {
        value->begin = editor.text.files().at(value->file).find_last_not_of(" \t\r\n=", value->begin - 1) + 1;
        editor.add({{value, ""}}, 10, fmt::format("leave `{}` uninitialised", variable->getNameAsString())).mutantSort =
            MutantSort::Initialiser;
    }
}

void swapFence(Editor& editor, const clang::CallExpr* barrier) {
    constexpr std::array<std::string_view, 2> fences{"CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"};
    for (std::size_t own = 0; own < fences.size() && barrier->getNumArgs() > 0; ++own) {
        if (editor.text.of(barrier->getArg(0)) == fences[own]) {
            editor.add({editor.text.extent(barrier->getArg(0)), std::string(fences[1 - own])}, 10).mutantSort =
                MutantSort::Barrier;
        }
    }
}

void makePlain(Editor& editor, const clang::CallExpr* atomic) {
    // The place is {0}, and the operand {1}. The second form also gives the old value.
    static const std::map<std::string, std::pair<std::string, std::string>> forms{
        {"inc", {"++{0}", "({0})++"}},
        {"dec", {"--{0}", "({0})--"}},
        {"add", {"{0} += {1}", "({0} += {1}) - ({1})"}},
        {"sub", {"{0} -= {1}", "({0} -= {1}) + ({1})"}},
        {"or", {"{0} |= {1}", ""}},
        {"and", {"{0} &= {1}", ""}},
        {"xor", {"{0} ^= {1}", ""}},
        {"xchg", {"{0} = {1}", ""}},
        {"min", {"{0} = min({0}, {1})", ""}},
        {"max", {"{0} = max({0}, {1})", ""}}};
    const std::string name = calleeName(atomic);
    const auto form = forms.find(name.substr(name.find('_') + 1));
    if (form == forms.end() || atomic->getNumArgs() == 0) {
        return;
    }
    const clang::Expr* pointer = atomic->getArg(0)->IgnoreParenImpCasts();
    const auto* address = dyn_cast<clang::UnaryOperator>(pointer);
    const std::string place = address != nullptr && address->getOpcode() == clang::UO_AddrOf
                                  ? editor.text.of(address->getSubExpr())
                                  : "*" + editor.operand(pointer, Prefix);
    const std::string operand = editor.text.of(atomic->getArg(atomic->getNumArgs() - 1));
    const bool isStatement = editor.code.isDiscarded(atomic);
    if (const std::string& pattern = isStatement ? form->second.first : form->second.second; !pattern.empty()) {
        const std::string plain = fmt::format(fmt::runtime(pattern), place, operand);
        editor.add(editor.replace(atomic, plain, isStatement ? Assigning : Adding), 10).mutantSort = MutantSort::Atomic;
    }
}

}  // namespace

bool onlyJumps(const clang::Stmt* node) {
    if (const auto* block = dyn_cast<clang::CompoundStmt>(node)) {
        return block->size() == 1 && onlyJumps(block->body_front());
    }
    const auto* exit = dyn_cast<clang::ReturnStmt>(node);
    return isa<clang::BreakStmt, clang::ContinueStmt>(node) || (exit != nullptr && exit->getRetValue() == nullptr);
}

Candidate& removeStatement(Editor& editor, const clang::Stmt* node) {
    const MaybeExtent whole = editor.text.statement(node);
    const Change removal = isa<clang::CompoundStmt>(editor.code.parent(node))
                               ? Change{editor.text.withOwnLines(whole), ""}
                               : Change{whole, "{}"};
    Candidate& candidate = editor.add({removal}, 28, "remove " + quoteCode(editor.text.of(node)));
    candidate.choices = editor.choicesFor({editor.replace(node, "(void)0")});
    return candidate;
}

void proposeOmissions(Editor& editor, const clang::Stmt* node) {
    const clang::Stmt* above = editor.code.parent(node);
    const BuiltinKind kind = builtinOf(node).kind;
    if (above == nullptr || kind == BuiltinKind::Printf || kind == BuiltinKind::Prefetch) {
        return;
    }
    const bool isInLoopHead = asLoop(above) && asLoop(above)->body != node;
    if (const auto loop = asLoop(node)) {
        removeLoop(editor, node, *loop);
    } else if (onlyJumps(node) && !isa<clang::CompoundStmt>(node)) {
        removeJump(editor, node);
    } else if (editor.code.isDiscarded(node) && !isInLoopHead) {
        const bool waits = kind == BuiltinKind::Barrier || kind == BuiltinKind::Wait;
        removeStatement(editor, node).mutantSort = waits ? MutantSort::Barrier : MutantSort::Statement;
    }
    for (const clang::VarDecl* variable : declaredVariables(isInLoopHead ? nullptr : node)) {
        removeInitialiser(editor, variable);
    }
    if (kind == BuiltinKind::Barrier) {
        swapFence(editor, cast<clang::CallExpr>(node));
    } else if (kind == BuiltinKind::Atomic) {
        makePlain(editor, cast<clang::CallExpr>(node));
    }
}

}  // namespace clcheck::edits
