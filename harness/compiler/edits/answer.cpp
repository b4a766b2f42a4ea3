#include "compiler/edits/answer.hpp"

#include <algorithm>

#include "compiler/edits/guard_program.hpp"
#include "compiler/edits/normal_form.hpp"
#include "compiler/edits/proposals.hpp"
#include "compiler/edits/shared_code.hpp"
#include "compiler/frontend/parsed_program.hpp"
#include "core/protocol/encoding.hpp"

namespace clcheck::edits {
namespace {

// More than could be tried in minutes.
constexpr std::size_t mostSearchedNodes = 4000;

fix::EditResponse listCandidates(const ParsedProgram& program, const fix::EditRequest& request) {
    Editor editor(program.tree(), request);
    proposeTypes(editor);
    if (!program.errors.empty()) {
        return {.candidates = editor.take()};
    }
    proposeInitialisers(editor);
    proposeBounds(editor);
    proposeStrictComparisons(editor);
    proposeSynchronisation(editor);
    std::vector<const clang::Stmt*> nodes = editor.code.nodes();
    nodes.resize(std::min(nodes.size(), mostSearchedNodes));
    for (const clang::Stmt* node : nodes) {
        if (const auto* expression = dyn_cast<clang::Expr>(node)) {
            for (const auto propose : {proposeOperators, proposeOperands, proposeCalls, proposeCallGrouping,
                                       proposeTerms, proposeIndexing}) {
                propose(editor, expression);
            }
        }
    }
    const bool isCutShort = nodes.size() == mostSearchedNodes;
    if (!isCutShort) {
        proposeMacroEdits(editor);
        proposeFloatingPoint(editor);
    }
    fix::EditResponse response{.candidates = editor.take(), .isCutShort = isCutShort};
    markSharedCode(editor, response.candidates);
    return response;
}

fix::EditResponse listMutants(const ParsedProgram& program, const fix::EditRequest& request) {
    if (!program.errors.empty()) {
        return {.errors = {program.errors.front().location}};
    }
    Editor editor(program.tree(), request);
    fix::EditResponse response;
    const auto keepMutants = [&] {
        std::ranges::copy_if(editor.take(), std::back_inserter(response.candidates),
                             [](const Candidate& candidate) { return candidate.mutantSort != MutantSort::None; });
    };
    for (const clang::Stmt* node : editor.code.nodes()) {
        proposeOmissions(editor, node);
        if (const auto* expression = dyn_cast<clang::Expr>(node)) {
            for (const auto propose :
                 {proposeOperators, proposeOperands, proposeCalls, proposeIndexing, proposeOffByOne}) {
                propose(editor, expression);
            }
        }
        keepMutants();
    }
    proposeMacroEdits(editor);
    proposeWrongTypes(editor);
    keepMutants();
    return response;
}

fix::EditResponse judgeEffects(const ParsedProgram& program, InstrumentRequest parsed,
                               const fix::EditRequest& request) {
    Terms terms;
    const auto own = normalForm(program.tree(), request.launches, terms);
    fix::EditResponse response;
    for (const ProgramSource& source : request.edited) {
        parsed.source = source;
        const ParsedProgram edited(parsed);
        if (!edited.errors.empty()) {
            response.effects.push_back(fix::Effect::DoesNotCompile);
        } else {
            const bool isSame = own && own == normalForm(edited.tree(), request.launches, terms);
            response.effects.push_back(isSame ? fix::Effect::None : fix::Effect::Unknown);
        }
    }
    return response;
}

fix::EditResponse guard(const ParsedProgram& program) {
    const CompilerOptions& options = program.optionsAt(program.tree().declarations().at(0));
    fix::EditResponse response{.options = program.languageForDriver() + " -w"};
    if (program.errors.empty()) {
        response.guardedText = guardProgram(program.tree());
    }
    // Each error rules out a candidate, so all of them are wanted, also those that only some drivers raise.
    std::vector<std::string> language = options.language;
    std::erase_if(language, [](const std::string& flag) { return flag.starts_with("-Wno-"); });
    language.insert(language.end(), {"-ferror-limit", "0"});
    const SyntaxTree tree(program.tree().source(), language);
    for (const Finding& error : tree.errors()) {
        response.errors.push_back(error.location);
    }
    return response;
}

}  // namespace

fix::EditResponse answer(const fix::EditRequest& request) {
    InstrumentRequest parsed = request.program;
    for (DriverMacros& macros : parsed.device.macros) {
        macros.canAskDriver = false;
    }
    const ParsedProgram program(parsed);
    switch (request.wanted) {
        case fix::Wanted::Mutants:
            return listMutants(program, request);
        case fix::Wanted::Guards:
            return guard(program);
        case fix::Wanted::Effects:
            return judgeEffects(program, parsed, request);
        default:
            return listCandidates(program, request);
    }
}

}  // namespace clcheck::edits
