// The sign or width of a type, and conversions.

#include <clang/AST/TypeLoc.h>

#include <algorithm>

#include "compiler/edits/case_values.hpp"
#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

/// What is left of a declaration's type without qualifiers, pointers and arrays.
clang::TypeLoc baseTypeOf(const clang::VarDecl* variable) {
    clang::TypeLoc type = variable->getTypeSourceInfo()->getTypeLoc();
    while (!type.getNextTypeLoc().isNull()) {
        type = type.getNextTypeLoc();
    }
    return type;
}

void retype(Editor& editor, const clang::VarDecl* variable, Scalar scalar, int cost, const std::string& reason,
            Basis basis = Basis::Remedy, MutantSort mutantSort = MutantSort::None) {
    const clang::TypeLoc base = baseTypeOf(variable);
    if (const auto own = elementTypeOf(editor.tree.context(), base.getType()); own && own->scalar != scalar) {
        const std::string name = ElementType{scalar, own->lanes}.name();
        editor
            .addRemedy({{editor.text.extent(base.getSourceRange()), name}}, cost,
                       fmt::format("declare `{}` with `{}`, {}", variable->getNameAsString(), name, reason), basis)
            .mutantSort = mutantSort;
    }
}

void matchHost(Editor& editor, const clang::FunctionDecl* kernel) {
    const CaseValues values(editor, kernel);
    const auto& symptoms = editor.request.symptoms;
    const bool hasSignFault = std::ranges::count(symptoms, Rule::HostSign, &fix::Symptom::rule) > 0;
    for (const clang::ParmVarDecl* parameter : kernel->parameters()) {
        const auto named = values.launch().hostTypes.find(parameter->getNameAsString());
        const auto own = elementTypeOf(editor.tree.context(), baseTypeOf(parameter).getType());
        const auto host = named == values.launch().hostTypes.end() ? std::nullopt : parseElementType(named->second);
        if (!own || !host) {
            continue;
        }
        const bool isNamed = std::ranges::any_of(symptoms, [&](const fix::Symptom& symptom) {
            return symptom.rule == Rule::HostType && symptom.location == editor.tree.locate(parameter->getLocation());
        });
        const bool differsInSign =
            sizeOf(own->scalar) == sizeOf(host->scalar) && !isFloating(own->scalar) && !isFloating(host->scalar);
        const bool isBuffer = parameter->getType()->isPointerType();
        const bool isCertain = isBuffer && (isNamed || (differsInSign && hasSignFault));
        // Bytes may rightly be taken for anything, so that alone is no finding.
        retype(editor, parameter, host->scalar, isCertain || isNamed ? 10 : 12, "as the host has it",
               isCertain ? Basis::Certain : Basis::Remedy);
    }
}

/// The values that are stored in the variable, without the conversion to its type.
std::vector<const clang::Expr*> storedValues(const Editor& editor, const clang::VarDecl* variable) {
    std::vector<const clang::Expr*> values;
    if (variable->hasInit() && editor.code.has(variable->getInit()->IgnoreImpCasts())) {
        values.push_back(variable->getInit()->IgnoreImpCasts());
    }
    for (const clang::Stmt* node : editor.code.nodes()) {
        const auto* store = dyn_cast<clang::BinaryOperator>(node);
        if (store != nullptr && store->isAssignmentOp() && rootVariable(store->getLHS()) == variable) {
            values.push_back(store->getRHS()->IgnoreImpCasts());
        }
    }
    return values;
}

void fitToValues(Editor& editor, const clang::VarDecl* variable, Scalar own) {
    for (const clang::Expr* value : storedValues(editor, variable)) {
        const auto given = elementTypeOf(editor.tree.context(), value->getType());
        if (!given || value->isEvaluatable(editor.tree.context())) {
            continue;
        }
        if (isFloating(given->scalar) != isFloating(own)) {
            const Scalar wanted = sizeOf(given->scalar) < 4 ? Scalar::Int : given->scalar;
            retype(editor, variable, wanted, isFloating(own) ? 24 : 14, "like the values that it gets", Basis::Search);
        }
        if (!isFloating(own) && !symptomsAt(editor, value, {Kind::Truncation, Kind::Overflow}).empty()) {
            retype(editor, variable, sizeOf(own) < 4 ? Scalar::Int : Scalar::Long, sizeOf(own) < 4 ? 10 : 14,
                   "which holds its values");
        }
    }
}

Scalar withOtherSign(Scalar scalar) {
    // Scalar lists each signed type before its unsigned one.
    return static_cast<Scalar>(static_cast<unsigned>(scalar) ^ 1U);
}

void flipSign(Editor& editor, const clang::VarDecl* variable, Scalar own) {
    const auto isAtFault = [&](const clang::Stmt* node) {
        return (isa<clang::DeclRefExpr>(node) ? namedVariable(cast<clang::Expr>(node)) == variable
                                              : std::ranges::count(declaredVariables(node), variable) > 0) &&
               !symptomsAt(editor, node, {Kind::Signedness}).empty();
    };
    if (isFloating(own)) {
        return;
    }
    const Scalar flipped = withOtherSign(own);
    if (std::ranges::any_of(editor.code.nodes(), isAtFault)) {
        retype(editor, variable, flipped, isSignedInteger(own) ? 14 : 11, "which has the sign of its values");
    } else if (!isSignedInteger(own) && variable->isLocalVarDecl()) {
        retype(editor, variable, flipped, 30, "so that it can be negative", Basis::Search);
    }
}

void saturate(Editor& editor, const clang::Expr* node) {
    const clang::Expr* stored = editor.code.converted(node);
    const auto from = elementTypeOf(editor.tree.context(), node->getType());
    const auto to = elementTypeOf(editor.tree.context(), stored->getType());
    const bool narrows = from && to && !isFloating(to->scalar) &&
                         (isFloating(from->scalar) || sizeOf(from->scalar) > sizeOf(to->scalar));
    if (!narrows || !isOperand(editor, node) || node->isEvaluatable(editor.tree.context())) {
        return;
    }
    const bool isAtFault = !symptomsAt(editor, node, {Kind::Truncation, Kind::Signedness}).empty();
    if (isAtFault || sizeOf(to->scalar) < 4) {
        editor.addRemedy({editor.wrap(node, fmt::format("convert_{}_sat(@)", to->name()))},
                         editor.costGiven(isAtFault ? 12 : 18, {"wrapped"}),
                         fmt::format("saturate the value that becomes a `{}`", to->name()),
                         isAtFault ? Basis::Remedy : Basis::Search);
    }
}

/// Casts the first operand of each product in a sum, or else of the sum.
void widenOperands(const Editor& editor, const clang::Expr* node, bool isFirst, std::vector<Change>& changes) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(node->IgnoreParenImpCasts());
    if (binary != nullptr && (binary->isAdditiveOp() || binary->getOpcode() == clang::BO_Mul)) {
        widenOperands(editor, binary->getLHS(), isFirst || !binary->isAdditiveOp(), changes);
        if (binary->isAdditiveOp()) {
            widenOperands(editor, binary->getRHS(), false, changes);
        }
    } else if (isFirst && editor.code.has(node->IgnoreImpCasts())) {
        changes.push_back({editor.text.extent(node), "(long)" + editor.operand(node, Prefix), node->IgnoreImpCasts(),
                           Reach::Statement});
    }
}

void widen(Editor& editor, const clang::Expr* node) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    if (binary == nullptr || (!binary->isAdditiveOp() && binary->getOpcode() != clang::BO_Mul) ||
        editor.typeName(node->getType()) != "int" || symptomsAt(editor, node, {Kind::Overflow}).empty() ||
        editor.code.precedenceAt(node) == Adding || editor.code.precedenceAt(node) == Adding + 1) {
        return;
    }
    std::vector<Change> changes;
    widenOperands(editor, node, true, changes);
    editor.addRemedy(changes, 12, fmt::format("compute {} in `long`", quoteCode(editor.text.of(node))));
}

/// Clang keeps no node for a call that it cannot resolve, so this works on tokens.
void fixBuildError(Editor& editor, const Location& location) {
    const FlatSource& source = editor.tree.source();
    const auto name = std::ranges::find_if(source.tokens, [&](const FlatSource::Token& token) {
        return token.origin.file == location.file && token.origin.line == location.line &&
               token.origin.column == location.column;
    });
    if (source.tokens.end() - name < 4 || source.spelling(name[1]) != "(") {
        return;
    }
    const std::string word(source.spelling(*name));
    if (parseElementType(word)) {
        editor.addRemedy({{editor.text.extent(name->origin), "(" + word + ")"}}, 10,
                         fmt::format("write the vector as `({})(...)`", word), Basis::Certain);
        return;
    }
    std::vector<Change> casts;
    auto first = name + 2;
    int depth = 0;
    for (auto token = first; token != source.tokens.end() && depth >= 0; ++token) {
        const std::string_view spelling = source.spelling(*token);
        depth += (spelling == "(" || spelling == "[" ? 1 : 0) - (spelling == ")" || spelling == "]" ? 1 : 0);
        if ((depth < 0 || (depth == 0 && spelling == ",")) && token > first) {
            const MaybeExtent argument = editor.text.extent(Span{first->offset, token[-1].offset + token[-1].length});
            const std::string text = editor.text.of(argument);
            casts.push_back({argument, token - first == 1 ? "(float)" + text : "(float)(" + text + ")"});
            first = token + 1;
        }
    }
    editor.addRemedy(casts, 10, fmt::format("give `{}` a `float`", word), Basis::Certain);
}

/// Whether the variable gets values from memory, and is thus no mere index or count.
bool holdsData(const Editor& editor, const clang::VarDecl* variable, std::set<const clang::VarDecl*>& visited) {
    const auto isData = [&](const clang::Stmt* node) {
        const auto* name = dyn_cast<clang::DeclRefExpr>(node);
        const clang::VarDecl* other = name == nullptr ? nullptr : namedVariable(name);
        if (other != nullptr && (other->getType()->isPointerType() || other->getType()->isImageType() ||
                                 spaceOf(other->getType()) == AddressSpace::Local)) {
            return true;
        }
        return other != nullptr && holdsData(editor, other, visited);
    };
    return visited.insert(variable).second &&
           std::ranges::any_of(storedValues(editor, variable),
                               [&](const clang::Expr* value) { return anyNode(value, isData); });
}

void mistype(Editor& editor, const clang::VarDecl* variable, ElementType own) {
    static const std::map<Scalar, Scalar> narrower{{Scalar::Long, Scalar::Int},   {Scalar::ULong, Scalar::UInt},
                                                   {Scalar::Int, Scalar::Short},  {Scalar::UInt, Scalar::UShort},
                                                   {Scalar::Short, Scalar::Char}, {Scalar::UShort, Scalar::UChar},
                                                   {Scalar::Float, Scalar::Int},  {Scalar::Double, Scalar::Float}};
    const auto offer = [&](Scalar other) {
        retype(editor, variable, other, 10, fmt::format("not `{}`", own.name()), Basis::Search, MutantSort::Type);
    };
    if (variable->getType()->isPointerType()) {
        // Narrow elements are widened before any arithmetic, so their sign always counts.
        if (!isFloating(own.scalar) && sizeOf(own.scalar) < 4) {
            offer(withOtherSign(own.scalar));
        }
        return;
    }
    std::set<const clang::VarDecl*> visited;
    if (!holdsData(editor, variable, visited) && (!isFloating(own.scalar) || !variable->isLocalVarDecl())) {
        return;
    }
    if (narrower.contains(own.scalar)) {
        offer(narrower.at(own.scalar));
    }
    if (!isFloating(own.scalar)) {
        offer(withOtherSign(own.scalar));
    }
}

}  // namespace

void proposeWrongTypes(Editor& editor) {
    for (const clang::FunctionDecl* function : editor.code.functions()) {
        for (const auto& [variable, declaration] : variablesOf(editor, function)) {
            if (const auto own = elementTypeOf(editor.tree.context(), baseTypeOf(variable).getType())) {
                mistype(editor, variable, *own);
            }
        }
    }
}

void proposeTypes(Editor& editor) {
    for (const fix::Symptom& symptom : editor.request.symptoms) {
        if (symptom.kind() == Kind::BuildError) {
            fixBuildError(editor, symptom.location);
        }
    }
    for (const clang::FunctionDecl* function : editor.code.functions()) {
        matchHost(editor, function);
        for (const auto& [variable, declaration] : variablesOf(editor, function)) {
            const auto own = elementTypeOf(editor.tree.context(), baseTypeOf(variable).getType());
            if (own && !variable->getType()->isPointerType()) {
                fitToValues(editor, variable, own->scalar);
                flipSign(editor, variable, own->scalar);
            }
        }
    }
    for (const clang::Stmt* node : editor.code.nodes()) {
        if (const auto* expression = dyn_cast<clang::Expr>(node)) {
            saturate(editor, expression);
            widen(editor, expression);
        }
    }
}

}  // namespace clcheck::edits
