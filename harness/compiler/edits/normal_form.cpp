#include "compiler/edits/normal_form.hpp"

#include <algorithm>
#include <climits>
#include <span>

#include "compiler/edits/code_map.hpp"
#include "compiler/edits/normal_expressions.hpp"

namespace clcheck::edits {
namespace {

using Statements = std::span<const clang::Stmt* const>;

std::vector<const clang::Stmt*> statementsIn(const clang::Stmt* node) {
    if (const auto* block = dyn_cast_or_null<clang::CompoundStmt>(node)) {
        return {block->body_begin(), block->body_end()};
    }
    return std::vector<const clang::Stmt*>(node == nullptr ? 0 : 1, node);
}

const clang::BinaryOperator* asPlainAssignment(const clang::Stmt* node) {
    const auto* binary = dyn_cast_or_null<clang::BinaryOperator>(node);
    return binary != nullptr && binary->getOpcode() == clang::BO_Assign ? binary : nullptr;
}

/// Whether they give the variable a value before anything can read or leave it.
bool overwrites(Statements statements, const clang::VarDecl* variable) {
    const auto first = std::ranges::find_if(statements, [&](const clang::Stmt* statement) {
        return mentions(statement, variable) || anyNode(statement, [](const clang::Stmt* node) {
                   return isa<clang::BreakStmt, clang::ContinueStmt, clang::SwitchCase>(node);
               });
    });
    if (first == statements.end()) {
        return false;
    }
    if (const auto* branch = dyn_cast<clang::IfStmt>(*first)) {
        return !mentions(branch->getCond(), variable) && overwrites(statementsIn(branch->getThen()), variable) &&
               overwrites(statementsIn(branch->getElse()), variable);
    }
    const auto* assignment = asPlainAssignment(asLoop(*first) ? asLoop(*first)->start : *first);
    return assignment != nullptr && namedVariable(assignment->getLHS()) == variable &&
           !mentions(assignment->getRHS(), variable);
}

Specialization anyLaunchIn(std::size_t dimensions) {
    Specialization launch;
    for (std::size_t axis = 0; axis < launch.idLimit.size(); ++axis) {
        launch.idLimit[axis] = axis < dimensions ? INT_MAX : 1;
    }
    return launch;
}

class NormalKernel {
public:
    NormalKernel(const clang::FunctionDecl* kernel, std::size_t dimensions, Terms& terms)
        : code_(kernel),
          launch_(anyLaunchIn(dimensions)),
          ranges_(code_, launch_),
          expressions_(code_, ranges_, terms, [this](const clang::Stmt* node) { return ofStatement(node); }) {}

    std::string text() {
        std::vector<const clang::Stmt*> body = statementsIn(code_.kernel()->getBody());
        // The end of a kernel does what these do.
        while (!body.empty() &&
               (isa<clang::ReturnStmt>(body.back()) || builtinOf(body.back()).kind == BuiltinKind::Barrier)) {
            body.pop_back();
        }
        std::string words = ofBlock(body);
        for (std::size_t next = 0; next < expressions_.named.size(); ++next) {
            const clang::Decl* declaration = expressions_.named[next];
            if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) {
                words += expressions_.declare(variable, true);
            } else if (declaration->hasBody()) {
                words += "{" + ofStatement(declaration->getBody()) + "}";
            }
        }
        return words;
    }

private:
    std::string ofBlock(Statements statements) {
        std::string words;
        std::string previous;
        for (std::size_t index = 0; index < statements.size(); ++index) {
            const clang::Stmt* statement = statements[index];
            std::string own = isa<clang::DeclStmt>(statement) ? ofDeclaration(statement, statements.subspan(index + 1))
                                                              : ofStatement(statement);
            const bool repeatsBarrier = own == previous && builtinOf(statement).kind == BuiltinKind::Barrier;
            words += repeatsBarrier ? "" : own;
            previous = std::move(own);
        }
        return words;
    }

    std::string ofDeclaration(const clang::Stmt* node, Statements following) {
        std::string words;
        const auto variables = declaredVariables(node);
        for (const clang::VarDecl* variable : variables) {
            const bool isNeedless = variable->hasInit() && code_.isPlainVariable(variable) && !code_.hasGoto() &&
                                    variable->getInit()->isEvaluatable(code_.context()) && !mentions(node, variable) &&
                                    (code_.facts(variable).uses.empty() || overwrites(following, variable));
            words += expressions_.declare(variable, !isNeedless);
        }
        return words;
    }

    std::string ofBranch(const clang::IfStmt* branch) {
        // `if (x > best) best = x` picks one of two values.
        const auto arm = statementsIn(branch->getThen());
        const auto* update = arm.size() == 1 && branch->getElse() == nullptr ? asPlainAssignment(arm.front()) : nullptr;
        const bool picks = update != nullptr && NormalExpressions::isPure(update->getRHS()) &&
                           code_.isPlainVariable(namedVariable(update->getLHS()));
        const NormalValue test = picks ? expressions_.choice(branch->getCond(), update->getRHS(), update->getLHS())
                                       : expressions_.truth(branch->getCond());
        const bool isDecided = test.range.isPoint() && NormalExpressions::isPure(branch->getCond());
        if (isDecided && !code_.hasGoto()) {
            return ofStatement(test.range.low == 0 ? branch->getElse() : branch->getThen());
        }
        const std::string ifTrue = ofStatement(branch->getThen());
        return fmt::format("if{}{{{}}}{{{}}}", test.text(), ifTrue, ofStatement(branch->getElse()));
    }

    std::string ofStatement(const clang::Stmt* node) {
        if (node == nullptr || isa<clang::NullStmt>(node)) {
            return {};
        }
        if (const auto* expression = dyn_cast<clang::Expr>(node)) {
            const bool onlyNames = isa<clang::DeclRefExpr>(expression->IgnoreParenCasts());
            return onlyNames && !code_.isValueUsed(expression) ? "" : expressions_.text(expression) + ";";
        }
        if (isa<clang::CompoundStmt>(node)) {
            return ofBlock(statementsIn(node));
        }
        if (isa<clang::DeclStmt>(node)) {
            return ofDeclaration(node, {});
        }
        if (const auto* branch = dyn_cast<clang::IfStmt>(node)) {
            return ofBranch(branch);
        }
        std::string words = node->getStmtClassName();
        for (const clang::Stmt* child : node->children()) {
            const auto* operand = dyn_cast_or_null<clang::Expr>(child);
            words += "{" + (operand != nullptr ? expressions_.text(operand) : ofStatement(child)) + "}";
        }
        return words;
    }

    const KernelCode code_;
    const Specialization launch_;
    const ValueRanges ranges_;
    NormalExpressions expressions_;
};

}  // namespace

std::optional<std::string> normalForm(const SyntaxTree& tree, const std::vector<fix::LaunchFacts>& launches,
                                      Terms& terms) try {
    std::string words;
    for (const clang::Decl* declaration : tree.declarations()) {
        const auto* kernel = dyn_cast<clang::FunctionDecl>(declaration);
        for (const fix::LaunchFacts& launch : launches) {
            if (kernel != nullptr && kernel->doesThisDeclarationHaveABody() && kernel->getName() == launch.kernel) {
                words += NormalKernel(kernel, launch.global.size(), terms).text() + "\n";
            }
        }
    }
    return words;
} catch (const Unsupported&) {
    return std::nullopt;
}

}  // namespace clcheck::edits
