#include "compiler/frontend/foreign_functions.hpp"

#include <clang/Basic/CharInfo.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "compiler/analysis/ast_queries.hpp"
#include "compiler/analysis/builtins.hpp"

namespace clcheck {
namespace {

std::string quotedName(const std::string& message) {
    const std::size_t open = message.find('\'');
    const std::string name =
        open == std::string::npos ? "" : message.substr(open + 1, message.find('\'', open + 1) - open - 1);
    return clang::isValidAsciiIdentifier(name) ? name : "";
}

/// Adds the functions that Clang lacks, or lacks an overload of. Says whether any was new.
bool addMissingNames(const SyntaxTree& tree, std::set<std::string>& names) {
    std::set<std::string> missing;
    for (const Finding& error : tree.errors()) {
        missing.insert(error.message.starts_with("no matching function") ? quotedName(error.message)
                                                                         : undeclaredName(error.message));
    }
    for (const clang::Decl* declaration : tree.declarations()) {
        const auto* named = dyn_cast<clang::NamedDecl>(declaration);
        missing.erase(named == nullptr ? "" : named->getNameAsString());
    }
    const FlatSource& source = tree.source();
    const std::size_t before = names.size();
    for (std::size_t index = 0; index + 1 < source.tokens.size(); ++index) {
        const std::string name(source.spelling(source.tokens[index]));
        if (missing.contains(name) && source.spelling(source.tokens[index + 1]) == "(") {
            names.insert(name);
        }
    }
    return names.size() != before;
}

/// As the driver can read it without the user's typedefs.
std::string portableName(const clang::ASTContext& context, clang::QualType type) {
    if (type->isPointerType()) {
        const clang::QualType pointee = type->getPointeeType();
        const AddressSpace space = spaceOf(pointee);
        return fmt::format("{}{}{}{}*", space == AddressSpace::Generic ? "" : fmt::format("__{} ", nameOf(space)),
                           pointee.isConstQualified() ? "const " : "", pointee.isVolatileQualified() ? "volatile " : "",
                           portableName(context, pointee));
    }
    if (const auto* atomic = type->getAs<clang::AtomicType>()) {
        return "atomic_" + portableName(context, atomic->getValueType());
    }
    if (const auto* enumeration = type->getAs<clang::EnumType>();
        enumeration != nullptr && enumeration->getDecl()->getNameAsString().starts_with("memory_")) {
        return enumeration->getDecl()->getNameAsString();
    }
    const auto element = elementTypeOf(context, type);
    return element ? element->name()
                   : type.getCanonicalType().getUnqualifiedType().getAsString(context.getPrintingPolicy());
}

/// The type that an argument has before it is converted for the call.
clang::QualType ownTypeOf(const clang::ASTContext& context, const clang::Expr* argument) {
    argument = argument->IgnoreParenImpCasts();
    const auto* name = dyn_cast<clang::DeclRefExpr>(argument);
    if (name != nullptr && isa<clang::EnumConstantDecl>(name->getDecl())) {
        return context.getEnumType(cast<clang::EnumDecl>(name->getDecl()->getDeclContext()));
    }
    return argument->getType()->isArrayType() ? context.getArrayDecayedType(argument->getType()) : argument->getType();
}

class ForeignCalls {
public:
    ForeignCalls(const SyntaxTree& tree, const DriverMacros& macros) : tree_(tree), macros_(macros) {
        for (const clang::Decl* declaration : tree.declarations()) {
            visit(declaration->getBody());
        }
    }

    std::set<std::string> answered;
    std::map<std::string, std::vector<Location>> open;
    bool hasRefused = false;

private:
    /// Says whether the node holds a call whose type may yet change. The calls around it have to wait for that.
    bool visit(const clang::Stmt* node) {
        bool isOpen = false;
        if (node == nullptr) {
            return false;
        }
        for (const clang::Stmt* child : node->children()) {
            isOpen = visit(child) || isOpen;
        }
        if (isOpen || !builtinOf(node).isForeign) {
            return isOpen;
        }
        const auto* call = cast<clang::CallExpr>(node);
        std::vector<std::string> types;
        for (const clang::Expr* argument : call->arguments()) {
            types.push_back(portableName(tree_.context(), ownTypeOf(tree_.context(), argument)));
        }
        const std::string question =
            fmt::format("{}{}({})", callQuestionMark, builtinOf(call).name, llvm::join(types, ","));
        if (macros_.defined.contains(question)) {
            answered.insert(question);
        } else if (macros_.knows(question)) {
            hasRefused = true;
        } else {
            open[question].push_back(tree_.locate(call->getBeginLoc()));
        }
        return !answered.contains(question) || call->getDirectCallee()->isVariadic();
    }

    const SyntaxTree& tree_;
    const DriverMacros& macros_;
};

std::string foreignDeclaration(const std::string& result, std::string signature) {
    if (signature.ends_with("()")) {
        signature.insert(signature.size() - 1, "void");
    }
    return fmt::format("{} __attribute__((overloadable, convergent, annotate(\"{}\"))) {};\n", result,
                       foreignAnnotation, signature);
}

std::string declarationsOf(const std::set<std::string>& answered, const DriverMacros& macros) {
    std::string text;
    for (const std::string& question : answered) {
        text += foreignDeclaration(macros.defined.at(question), question.substr(1));
    }
    // Types of an extension can be named where it is supported, but not everywhere without its pragma.
    return macros.defined.contains("cl_khr_fp16") ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + text +
                                                        "#pragma OPENCL EXTENSION cl_khr_fp16 : disable\n"
                                                  : text;
}

/// The calls that Clang has refused come first. If the driver refuses one too, it need not be asked about the others.
std::set<std::string> firstQuestions(const ForeignCalls& calls, const SyntaxTree& failed) {
    std::set<std::string> all;
    std::set<std::string> first;
    for (const auto& [question, places] : calls.open) {
        all.insert(question);
        if (std::ranges::find_first_of(places, failed.errors(), {}, {}, &Finding::location) != places.end()) {
            first.insert(question);
        }
    }
    return first.empty() ? all : first;
}

}  // namespace

std::string undeclaredName(const std::string& message) {
    const bool isUndeclared =
        message.find("undeclared") < message.find('\'') || message.starts_with("unknown type name");
    return isUndeclared ? quotedName(message) : "";
}

ForeignFunctions findForeignFunctions(const SyntaxTree& failed, const std::vector<std::string>& language,
                                      const DriverMacros& macros) {
    std::set<std::string> names;
    std::set<std::string> answered;
    // A declaration that takes any arguments lets Clang tell their types.
    std::vector<std::string> lenient = language;
    lenient.emplace_back("-cl-ext=+__cl_clang_variadic_functions");
    FlatSource source = failed.source();
    for (bool hasNews = addMissingNames(failed, names); hasNews;) {
        source.declarations = "#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable\n";
        for (const std::string& name : names) {
            source.declarations += foreignDeclaration("int", name + "(...)");
        }
        source.declarations += declarationsOf(answered, macros);
        const SyntaxTree tree(source, lenient);
        const ForeignCalls calls(tree, macros);
        if (calls.hasRefused) {
            return {};
        }
        hasNews = addMissingNames(tree, names) || !std::ranges::includes(answered, calls.answered);
        answered.insert(calls.answered.begin(), calls.answered.end());
        if (!hasNews && !calls.open.empty()) {
            return {.questions = firstQuestions(calls, failed)};
        }
    }
    return {.declarations = answered.empty() ? "" : declarationsOf(answered, macros)};
}

}  // namespace clcheck
