#include "compiler/rewrite/outliner.hpp"

#include "compiler/rewrite/rewriter.hpp"
#include "compiler/rewrite/type_names.hpp"

namespace clcheck {
namespace {

bool hasNameOutsideFunction(clang::QualType type) {
    return localRecordIn(type) == nullptr && !type->getBaseElementTypeUnsafe()->isOpenCLSpecificType();
}

std::set<std::string, std::less<>> namesDeclaredIn(const SourceText& text, const clang::FunctionDecl* function) {
    std::set<std::string, std::less<>> names;
    for (const clang::ParmVarDecl* parameter : function->parameters()) {
        names.insert(text.nameOf(parameter));
    }
    for (const clang::Decl* declaration : function->decls()) {
        if (const auto* named = dyn_cast<clang::NamedDecl>(declaration)) {
            names.insert(text.nameOf(named));
        }
        if (const auto* enumeration = dyn_cast<clang::EnumDecl>(declaration)) {
            for (const clang::EnumConstantDecl* constant : enumeration->enumerators()) {
                names.insert(text.nameOf(constant));
            }
        }
    }
    return names;
}

}  // namespace

bool Outliner::isOn() const {
    return rewriter_.plan.request.specialization.isOutlined();
}

void Outliner::noteVariable(const std::string& name, const OutlinedVariable& variable) {
    if (isOn()) {
        own_.try_emplace(name, variable);
    }
}

OutlinedVariable Outliner::variableOfType(clang::QualType type) const {
    if (!isOn() || !hasNameOutsideFunction(type)) {
        return {};
    }
    return {.declaration = declare(rewriter_.context, rewriter_.text, type, "@"),
            .cast = type->isPointerType() ? "(" + rewriter_.typeName(type) + ")" : "",
            .isRecord = type->isRecordType()};
}

OutlinedVariable Outliner::passed(const clang::VarDecl* variable, bool isByValue) const {
    const clang::QualType type = variable->getType();
    if (isByValue) {
        return variableOfType(type);
    }
    // Drivers disagree on the address space behind a second pointer.
    if (holdsPointer(type) || !hasNameOutsideFunction(type)) {
        return {};
    }
    // See Quirk::SpoilsVectorsOfThree.
    if (const auto* vector = type->getAs<clang::VectorType>(); vector != nullptr && vector->getNumElements() == 3) {
        return {};
    }
    OutlinedVariable address = variableOfType(rewriter_.context.getPointerType(type));
    address.isAddress = true;
    return address;
}

const std::set<std::string, std::less<>>& Outliner::localNames() {
    const auto [names, isNew] = localNames_.try_emplace(rewriter_.scope.function);
    if (isNew) {
        names->second = namesDeclaredIn(rewriter_.text, rewriter_.scope.function);
    }
    return names->second;
}

std::optional<OutlinedVariables> Outliner::variablesOf(const Place& place) const {
    OutlinedVariables variables;
    const bool hasObstacle = anyNode(place.at, [&](const clang::Stmt* node) {
        const auto* variable = isa<clang::DeclRefExpr>(node) ? namedVariable(cast<clang::Expr>(node)) : nullptr;
        if (variable == nullptr || variable->isFileVarDecl()) {
            return isa<clang::CompoundLiteralExpr, clang::StringLiteral, clang::PredefinedExpr>(node);
        }
        const bool isValue = variable->getType()->isScalarType() && rewriter_.code.isPlainVariable(variable);
        variables[rewriter_.text.nameOf(variable)] = passed(variable, isValue && variable != rootVariable(place.at));
        return false;
    });
    return hasObstacle ? std::nullopt : std::optional(variables);
}

bool Outliner::canBeMoved(const OutlinedPiece& piece) {
    return std::ranges::all_of(splitIntoWords(piece.text), [&](const Word& word) {
        if (word.kind != Word::Kind::Name) {
            return true;
        }
        if (const OutlinedVariable* variable = findVariable(piece, own_, word.text)) {
            return !variable->declaration.empty();
        }
        return !isLocalName(word, localNames());
    });
}

std::string Outliner::outline(const Place& place, clang::QualType type, const std::string& text) {
    if (!isOn() || place.isAsyncCopy || type->isPointerType() || !hasNameOutsideFunction(type)) {
        return text;
    }
    const auto variables = variablesOf(place);
    OutlinedPiece piece{.text = text, .variables = variables.value_or(OutlinedVariables{})};
    if (!variables || !canBeMoved(piece)) {
        return text;
    }
    if (!type->isVoidType()) {
        piece.resultType = rewriter_.typeName(type);
        piece.result = setsVariable(text) ? rewriter_.temporary(type) : "";
    }
    pieces_.push_back(std::move(piece));
    return placeholderOf(pieces_.size() - 1);
}

std::string Outliner::finish(const std::string& functions) {
    return runs.finish(
        pieces_.empty() ? functions : callOutlinedFunctions(functions, pieces_, own_, rewriter_.stateFields), own_);
}

}  // namespace clcheck
