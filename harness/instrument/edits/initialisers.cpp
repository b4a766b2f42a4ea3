// Values for what nothing wrote, and the end of a faulty variable that nothing reads.

#include <algorithm>

#include "instrument/edits/case_values.hpp"
#include "instrument/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

bool hasSymptom(const Editor& editor, Kind kind, const std::string& object) {
    return std::ranges::any_of(editor.request.symptoms, [&](const fix::Symptom& symptom) {
        return symptom.kind() == kind && symptom.object == object;
    });
}

void initialise(Editor& editor, const clang::VarDecl* variable, const clang::Stmt* declaration) {
    const std::string name = variable->getNameAsString();
    const clang::QualType type = variable->getType();
    const MaybeExtent end = endOf(editor.text.extent(variable->getSourceRange()));
    if (spaceOf(type) == AddressSpace::Private) {
        const bool isEverSet = std::ranges::any_of(editor.code.nodes(), [&](const clang::Stmt* node) {
            const auto* store = dyn_cast<clang::BinaryOperator>(node);
            return store != nullptr && store->getOpcode() == clang::BO_Assign &&
                   rootVariable(store->getLHS()) == variable;
        });
        const bool isAggregate = type->isArrayType() || type->isRecordType();
        editor.addRemedy({{end, isAggregate ? " = {0}" : " = 0"}}, 11, fmt::format("start `{}` at 0", name),
                         isAggregate && !isEverSet ? Basis::Certain : Basis::Remedy);
        if (!isAggregate) {
            editor.addRemedy({{end, " = 1"}}, 26, fmt::format("start `{}` at 1", name));
        }
        return;
    }
    const auto* array = editor.tree.context().getAsConstantArrayType(type);
    const std::string next = editor.text.lineBreakAt(declaration);
    const std::string clearing =
        array == nullptr
            ? fmt::format("if (get_local_id(0) == 0) {} = 0;", name)
            : fmt::format("for (size_t at = get_local_id(0); at < {}; at += get_local_size(0)) {}[at] = 0;",
                          array->getSize().getZExtValue(), name);
    editor.addRemedy(
        {{endOf(editor.text.statement(declaration)), next + clearing + next + "barrier(CLK_LOCAL_MEM_FENCE);"}}, 22,
        fmt::format("let the group clear `{}`", name));
}

/// An `else` that stores 0 wherever the `if` stores to an output.
void completeBranch(Editor& editor, const clang::IfStmt* branch) {
    const auto* block = dyn_cast<clang::CompoundStmt>(branch->getThen());
    const auto visible = editor.code.variablesAt(branch);
    const auto isInner = [&](const clang::Stmt* node) {
        const auto* variable = isa<clang::DeclRefExpr>(node) ? namedVariable(cast<clang::Expr>(node)) : nullptr;
        return variable != nullptr && std::ranges::count(visible, variable) == 0;
    };
    std::string stores;
    for (const clang::Stmt* statement : block != nullptr ? evaluatedChildren(block) : std::vector{branch->getThen()}) {
        const auto* element = dyn_cast_or_null<clang::ArraySubscriptExpr>(changedPlace(statement));
        const clang::VarDecl* buffer = element == nullptr ? nullptr : namedVariable(element->getBase());
        if (buffer != nullptr && !anyNode(element, isInner) &&
            (hasSymptom(editor, Kind::UnwrittenOutput, buffer->getNameAsString()) ||
             hasSymptom(editor, Kind::Uninitialized, buffer->getNameAsString()))) {
            stores += editor.text.lineBreakAt(statement) + editor.text.of(element) + " = 0;";
        }
    }
    if (!stores.empty()) {
        const std::string next = editor.text.lineBreakAt(branch);
        editor.addRemedy({{endOf(editor.text.statement(branch)),
                           block != nullptr ? " else {" + stores + next + "}" : next + "else" + stores}},
                         14, "store 0 where the condition does not hold");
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
