#include "compiler/variable_home.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "compiler/analysis/ast_queries.hpp"
#include "compiler/analysis/program_variables.hpp"
#include "compiler/describe_kernels.hpp"
#include "compiler/rewrite/source_text.hpp"

namespace clcheck {
namespace {

/// Only its own function can name a `static` variable, so each moves to program scope, under a name of its own.
class StaticHoister {
public:
    explicit StaticHoister(const SyntaxTree& tree) : tree_(tree) {}

    [[nodiscard]] std::string nameOf(const clang::VarDecl* variable) const {
        return variable->isStaticLocal() ? fmt::format("clc_static{}_{}", tree_.span(variable->getLocation()).begin,
                                                       variable->getName().str())
                                         : variable->getNameAsString();
    }

    std::string hoistedProgram() {
        const SourceText source(tree_);
        std::string text;
        unsigned done = 0;
        for (const clang::Decl* declaration : tree_.declarations()) {
            const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
            if (function == nullptr || !function->doesThisDeclarationHaveABody()) {
                continue;
            }
            const Span whole = source.spanOfDefinition(function);
            text += tree_.text(Span{done, whole.begin});
            std::string rest;
            done = whole.begin;
            for (const auto& [begin, end] : findStatics(function)) {
                text += "\n" + renamed({begin, end}) + "\n";
                rest += renamed({done, begin}) + ";";
                done = end;
            }
            text += rest + renamed({done, whole.end});
            done = whole.end;
        }
        return text + tree_.text(Span{done, static_cast<unsigned>(tree_.source().text.size())});
    }

private:
    /// The starts and ends of their declarations.
    std::map<unsigned, unsigned> findStatics(const clang::FunctionDecl* function) {
        std::map<unsigned, unsigned> statements;
        const auto rename = [&](const clang::VarDecl* variable, clang::SourceLocation token) {
            const bool isStatic = variable != nullptr && variable->isStaticLocal();
            if (isStatic) {
                names_[tree_.span(token).begin] = {tree_.span(token), nameOf(variable)};
            }
            return isStatic;
        };
        forEachWrittenNode(function->getBody(), [&](const clang::Stmt* node) {
            if (const auto* name = dyn_cast<clang::DeclRefExpr>(node)) {
                rename(dyn_cast<clang::VarDecl>(name->getDecl()), name->getLocation());
            }
            for (const clang::VarDecl* variable : declaredVariables(node)) {
                if (rename(variable, variable->getLocation())) {
                    statements[tree_.span(node).begin] = tree_.span(node).end;
                }
            }
        });
        return statements;
    }

    [[nodiscard]] std::string renamed(Span span) const {
        std::string text;
        for (auto name = names_.lower_bound(span.begin); name != names_.lower_bound(span.end); ++name) {
            text += tree_.text(Span{span.begin, name->first}) + name->second.replacement;
            span.begin = name->second.span.end;
        }
        return text + tree_.text(span);
    }

    const SyntaxTree& tree_;
    std::map<unsigned, Edit> names_;
};

}  // namespace

VariableHome describeVariableHome(const ParsedProgram& program) {
    const SyntaxTree& tree = program.tree();
    const ProgramVariables all(tree);
    const auto kernels = kernelsOf(tree);
    StaticHoister hoister(tree);
    VariableHome home;
    std::map<const clang::VarDecl*, unsigned> numbers;
    std::string addresses;
    for (const clang::FunctionDecl* kernel : kernels) {
        const ProgramVariables::Reach reach = all.reachOf(kernel);
        VariableUser user{.kernel = kernel->getNameAsString(), .mayChange = reach.mayChange};
        for (const clang::VarDecl* variable : reach.variables) {
            const auto [entry, isNew] = numbers.try_emplace(variable, numbers.size());
            const clang::QualType type = variable->getMostRecentDecl()->getType();
            if (isNew) {
                home.variables.push_back({variable->getNameAsString(), sizeOf(tree.context(), type)});
                addresses += fmt::format("clc_addresses[{}] = (size_t)&{};\n", entry->second, hoister.nameOf(variable));
            }
            user.variables.push_back(entry->second);
            user.holdsPointers = user.holdsPointers || holdsPointer(type);
        }
        if (!user.variables.empty()) {
            home.users.push_back(std::move(user));
        }
    }
    if (!home.mayChange()) {
        return home;
    }
    // One build cannot stand for units that were compiled in different ways.
    const auto& options = program.optionsAt(kernels.front()).codeGeneration;
    if (std::ranges::all_of(tree.declarations(), [&](const clang::Decl* declaration) {
            return program.optionsAt(declaration).codeGeneration == options;
        })) {
        home.text = fmt::format("{}\n__kernel void {}(__global ulong *clc_addresses)\n{{\n{}}}\n",
                                hoister.hoistedProgram(), addressKernel, addresses);
        home.options = fmt::format("{} {} -w", program.languageForDriver(), llvm::join(options, " "));
        // It names a type that only one function knows, say. A driver would print that it has failed.
        bool isValid = false;
        program.withTreeOf(home.text, [&](const SyntaxTree& parsed) { isValid = parsed.errors().empty(); });
        if (!isValid) {
            home.text.clear();
        }
    }
    return home;
}

}  // namespace clcheck
