// Values for what nothing wrote, and the end of a faulty variable that nothing reads.

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "compiler/edits/case_values.hpp"
#include "compiler/edits/neutral_value.hpp"
#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

bool hasSymptom(const Editor& editor, Kind kind, const std::string& object) {
    return std::ranges::any_of(editor.request.symptoms, [&](const fix::Symptom& symptom) {
        return symptom.kind() == kind && symptom.object == object;
    });
}

void justify(Candidate& candidate, const std::optional<NeutralValue>& neutral) {
    candidate.inventsValue = !neutral;
    candidate.workLines = neutral ? neutral->workLines : std::vector<unsigned>{};
}

/// Empty when it cannot be written briefly.
std::string initialiserFor(const Editor& editor, clang::QualType type, const std::string& value) {
    constexpr std::uint64_t longestList = 16;
    if (!type->isArrayType() && !type->isRecordType()) {
        return value;
    }
    if (value == "0") {
        return "{0}";
    }
    const auto* array = editor.tree.context().getAsConstantArrayType(type);
    if (array == nullptr || !array->getElementType()->isRealType() || array->getSize().ugt(longestList)) {
        return {};
    }
    return "{" + llvm::join(std::vector(array->getSize().getZExtValue(), value), ", ") + "}";
}

void initialisePrivate(Editor& editor, const clang::VarDecl* variable, const std::optional<NeutralValue>& neutral) {
    const MaybeExtent end = endOf(editor.text.extent(variable->getSourceRange()));
    const auto offer = [&](const std::string& value, int cost, const std::optional<NeutralValue>& reason) {
        if (const std::string text = initialiserFor(editor, variable->getType(), value); !text.empty()) {
            justify(editor.addRemedy({{end, " = " + text}}, cost,
                                     fmt::format("start `{}` at {}", variable->getNameAsString(), value)),
                    reason);
        }
    };
    if (neutral) {
        offer(neutral->text, 11, neutral);
    }
    if (!neutral || neutral->text != "0") {
        offer("0", neutral ? 14 : 11, std::nullopt);
    }
    if ((!neutral || neutral->text != "1") && !variable->getType()->isAggregateType()) {
        offer("1", 26, std::nullopt);
    }
}

void initialise(Editor& editor, const clang::VarDecl* variable, const clang::Stmt* declaration) {
    const auto neutral = neutralValueOf(editor, variable);
    if (spaceOf(variable->getType()) == AddressSpace::Private) {
        initialisePrivate(editor, variable, neutral);
        return;
    }
    const std::string name = variable->getNameAsString();
    const std::string value = neutral ? neutral->text : "0";
    const auto* array = editor.tree.context().getAsConstantArrayType(variable->getType());
    const std::string next = editor.text.lineBreakAt(declaration);
    const std::string filling =
        array == nullptr
            ? fmt::format("if (get_local_id(0) == 0) {} = {};", name, value)
            : fmt::format("for (size_t at = get_local_id(0); at < {}; at += get_local_size(0)) {}[at] = {};",
                          array->getSize().getZExtValue(), name, value);
    justify(
        editor.addRemedy(
            {{endOf(editor.text.statement(declaration)), next + filling + next + "barrier(CLK_LOCAL_MEM_FENCE);"}}, 22,
            value == "0" ? fmt::format("let the group clear `{}`", name)
                         : fmt::format("let the group fill `{}` with {}", name, value)),
        neutral);
}

/// An `else` that stores a neutral value, or else 0, wherever the `if` stores to what is left unwritten.
void completeBranch(Editor& editor, const clang::IfStmt* branch) {
    const auto* block = dyn_cast<clang::CompoundStmt>(branch->getThen());
    const auto visible = editor.code.variablesAt(branch);
    const auto isInner = [&](const clang::Stmt* node) {
        const auto* variable = isa<clang::DeclRefExpr>(node) ? namedVariable(cast<clang::Expr>(node)) : nullptr;
        return variable != nullptr && std::ranges::count(visible, variable) == 0;
    };
    const std::string next = editor.text.lineBreakAt(branch);
    std::string stores;
    std::set<std::string> values;
    bool isInvented = false;
    for (const clang::Stmt* statement : block != nullptr ? evaluatedChildren(block) : std::vector{branch->getThen()}) {
        const auto* element = dyn_cast_or_null<clang::ArraySubscriptExpr>(changedPlace(statement));
        const clang::VarDecl* buffer = element == nullptr ? nullptr : namedVariable(element->getBase());
        if (buffer == nullptr || anyNode(element, isInner)) {
            continue;
        }
        const bool isOutput = hasSymptom(editor, Kind::UnwrittenOutput, buffer->getNameAsString());
        if (isOutput || hasSymptom(editor, Kind::Uninitialized, buffer->getNameAsString())) {
            const auto neutral = isOutput ? std::nullopt : neutralValueOf(editor, buffer);
            const std::string gap = editor.text.lineBreakAt(statement);
            stores += fmt::format("{}{} = {};", gap == next ? " " : gap, editor.text.of(element),
                                  *values.insert(neutral ? neutral->text : "0").first);
            isInvented = isInvented || !neutral;
        }
    }
    if (!stores.empty()) {
        const std::string close = stores.starts_with(' ') ? " }" : next + "}";
        Candidate& candidate =
            editor.addRemedy({{endOf(editor.text.statement(branch)),
                               block != nullptr ? " else {" + stores + close : next + "else" + stores}},
                             14, fmt::format("store {} where the condition does not hold", llvm::join(values, " or ")));
        candidate.inventsValue = isInvented;
        candidate.workLines = {editor.tree.locate(branch->getBeginLoc()).line};
    }
}

}  // namespace

void proposeInitialisers(Editor& editor) {
    for (const clang::Stmt* node : editor.code.nodes()) {
        const auto variables = declaredVariables(node);
        for (const clang::VarDecl* variable : variables) {
            if (!variable->hasInit() && hasSymptom(editor, Kind::Uninitialized, variable->getNameAsString())) {
                initialise(editor, variable, node);
            }
        }
        if (variables.size() == 1 && !variables[0]->isReferenced() && variables[0]->hasInit() &&
            !variables[0]->getInit()->HasSideEffects(editor.tree.context()) &&
            !symptomsAt(editor, node, {Kind::OutOfBounds, Kind::Truncation, Kind::Overflow}).empty()) {
            editor.addRemedy({{editor.text.withOwnLines(editor.text.statement(node)), ""}}, 10,
                             fmt::format("remove `{}`, which nothing reads", variables[0]->getNameAsString()),
                             Basis::Certain);
        }
        if (const auto* branch = dyn_cast<clang::IfStmt>(node); branch != nullptr && branch->getElse() == nullptr) {
            completeBranch(editor, branch);
        }
    }
}

}  // namespace clcheck::edits
