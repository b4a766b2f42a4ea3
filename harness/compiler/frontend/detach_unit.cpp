#include "compiler/frontend/detach_unit.hpp"

#include <clang/Basic/CharInfo.h>
#include <clang/Basic/Version.h>

#include <algorithm>

#include "compiler/frontend/pragmas.hpp"
#include "compiler/frontend/syntax_tree.hpp"

namespace clcheck {
namespace {

bool namesFunction(std::string_view token) {
    return token == "__func__" || token == "__FUNCTION__" || token == "__PRETTY_FUNCTION__";
}

bool asksForPlace(std::string_view token) {
    return token == "__builtin_FUNCTION" || token == "__builtin_LINE";
}

std::string prettyNameOf(const clang::FunctionDecl* function) {
#if CLANG_VERSION_MAJOR >= 18
    return clang::PredefinedExpr::ComputeName(clang::PredefinedIdentKind::PrettyFunction, function);
#else
    return clang::PredefinedExpr::ComputeName(clang::PredefinedExpr::PrettyFunction, function);
#endif
}

/// Goes by tokens, since the tree does not list the size of an array among a declaration's children.
std::vector<Splice> functionNamesIn(const FlatSource& unit, const clang::FunctionDecl* function, Span body) {
    std::vector<Splice> splices;
    for (const auto* token = &unit.tokenAt(body.begin); token != &unit.tokenAt(body.end - 1); ++token) {
        const std::string_view spelling = unit.spelling(*token);
        if (namesFunction(spelling)) {
            const std::string name =
                spelling == "__PRETTY_FUNCTION__" ? prettyNameOf(function) : function->getNameAsString();
            splices.push_back({.span = {token->offset, token->offset + token->length}, .tokens = {'"' + name + '"'}});
        } else if (asksForPlace(spelling) && unit.spelling(token[1]) == "(") {
            const std::string answer = spelling == "__builtin_LINE" ? fmt::format("{}u", token->origin.line)
                                                                    : '"' + function->getNameAsString() + '"';
            splices.push_back({.span = {token->offset, token[2].offset + token[2].length}, .tokens = {answer}});
        }
    }
    return splices;
}

bool isDoubleConstant(std::string_view token) {
    if (token.starts_with("M_")) {
        static const std::set<std::string_view> standard{"M_E",        "M_LOG2E", "M_LOG10E", "M_LN2",  "M_LN10",
                                                         "M_PI",       "M_PI_2",  "M_PI_4",   "M_1_PI", "M_2_PI",
                                                         "M_2_SQRTPI", "M_SQRT2", "M_SQRT1_2"};
        return standard.contains(token);
    }
    const bool isNumber = clang::isDigit(token[0]) || (token[0] == '.' && token.size() > 1 && clang::isDigit(token[1]));
    const bool isHexadecimal = token.starts_with("0x") || token.starts_with("0X");
    const bool hasSuffix =
        clang::isLetter(token.back()) || (!isHexadecimal && token.find_first_of("fF") != std::string::npos);
    return isNumber && !hasSuffix && token.find_first_of(isHexadecimal ? "pP" : ".eE") != std::string::npos;
}

}  // namespace

FlatSource withDetachedFunctions(FlatSource unit, const std::vector<std::string>& languageOptions) {
    const bool usesNames = std::ranges::any_of(unit.tokens, [&](const FlatSource::Token& token) {
        return namesFunction(unit.spelling(token)) || asksForPlace(unit.spelling(token));
    });
    if (!usesNames && !hasScopedPragmas(unit)) {
        return unit;
    }
    const SyntaxTree tree(unit, languageOptions);
    std::vector<FunctionBody> bodies;
    std::vector<Splice> names;
    for (const clang::Decl* declaration : tree.declarations()) {
        const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
        if (function != nullptr && function->doesThisDeclarationHaveABody() && function->getBody() != nullptr) {
            const Span body = tree.span(function->getBody()->getSourceRange());
            bodies.push_back({body, std::any_of(function->decls_begin(), function->decls_end(),
                                                [](const auto* inner) { return isa<clang::RecordDecl>(inner); })});
            std::ranges::move(functionNamesIn(unit, function, body), std::back_inserter(names));
        }
    }
    std::vector<Splice> splices = pragmasIntoBodies(unit, bodies);
    std::ranges::move(names, std::back_inserter(splices));
    return unit.spliced(std::move(splices));
}

FlatSource withSinglePrecisionConstants(const FlatSource& unit) {
    std::vector<Splice> splices;
    for (const FlatSource::Token& token : unit.tokens) {
        if (isDoubleConstant(unit.spelling(token))) {
            splices.push_back({.span = {token.offset, token.offset + token.length},
                               .tokens = {"(", "(", "float", ")", std::string(unit.spelling(token)), ")"}});
        }
    }
    return unit.spliced(std::move(splices));
}

}  // namespace clcheck
