#include "compiler/builtin_prototypes.hpp"

#include <clang/AST/Attr.h>
#include <fmt/format.h>

#include <set>

#include "compiler/analysis/ast_queries.hpp"
#include "compiler/analysis/program_variables.hpp"

namespace clcheck {
namespace {

/// Empty for a type that is not plain.
std::string plainTypeName(const clang::ASTContext& context, clang::QualType type) {
    if (type->isPointerType()) {
        const clang::QualType pointee = type->getPointeeType();
        const std::string name = plainTypeName(context, pointee);
        return name.empty() || pointee.getAddressSpace() == clang::LangAS::opencl_generic
                   ? ""
                   : fmt::format("{} {} *", pointee.getQualifiers().getAsString(), name);
    }
    if (type->isVoidType() || type->isImageType() || type->isSamplerT()) {
        return type.getCanonicalType().getUnqualifiedType().getAsString();
    }
    const auto element = type->isEnumeralType() ? std::nullopt : elementTypeOf(context, type);
    return element && element->scalar != Scalar::Half ? element->name() : "";
}

std::string prototypeOf(const clang::FunctionDecl* function) {
    std::vector<std::string> types{plainTypeName(function->getASTContext(), function->getReturnType())};
    for (const clang::ParmVarDecl* parameter : function->parameters()) {
        types.push_back(plainTypeName(function->getASTContext(), parameter->getType()));
    }
    const char* effects = function->hasAttr<clang::ConstAttr>()        ? ", const"
                          : function->hasAttr<clang::PureAttr>()       ? ", pure"
                          : function->hasAttr<clang::ConvergentAttr>() ? ", convergent"
                                                                       : "";
    return std::ranges::count(types, "") != 0
               ? ""
               : fmt::format("{} __attribute__((overloadable{})) {}({});\n", types.front(), effects,
                             function->getName().str(), fmt::join(types.begin() + 1, types.end(), ", "));
}

}  // namespace

std::optional<std::string> builtinPrototypes(const SyntaxTree& tree) {
    std::set<const clang::FunctionDecl*> called;
    // A call within a type is no node of a body.
    bool hasOthers = tree.source().text.find("typeof") != std::string::npos;
    const auto noteCall = [&](const clang::Stmt* node) {
        const auto* call = dyn_cast<clang::CallExpr>(node);
        const clang::FunctionDecl* callee = call == nullptr ? nullptr : call->getDirectCallee();
        if (callee != nullptr && callee->isImplicit() && callee->getBuiltinID() == 0) {
            called.insert(callee);
        }
        hasOthers = hasOthers || (callee != nullptr && !callee->isImplicit() && !tree.isUsers(callee->getLocation()));
    };
    for (const clang::Decl* declaration : tree.declarations()) {
        if (const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
            function != nullptr && function->doesThisDeclarationHaveABody()) {
            forEachWrittenNode(function->getBody(), noteCall);
        }
    }
    std::set<std::string> prototypes;
    std::ranges::transform(called, std::inserter(prototypes, prototypes.end()), prototypeOf);
    return hasOthers || prototypes.contains("") ? std::nullopt
                                                : std::optional(fmt::format("{}", fmt::join(prototypes, "")));
}

}  // namespace clcheck
