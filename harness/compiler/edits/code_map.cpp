#include "compiler/edits/code_map.hpp"

#include <algorithm>

#include "compiler/analysis/builtins.hpp"

namespace clcheck::edits {
namespace {

bool mustStayAsItIs(const clang::Stmt* node) {
    const BuiltinKind kind = builtinOf(node).kind;
    const auto isFixed = [](const clang::VarDecl* variable) {
        return spaceOf(variable->getType()) == AddressSpace::Constant || variable->getType()->isSamplerT() ||
               variable->isStaticLocal();
    };
    return kind == BuiltinKind::Barrier || kind == BuiltinKind::Fence || kind == BuiltinKind::Printf ||
           calleeName(node).starts_with("get_") || std::ranges::any_of(declaredVariables(node), isFixed);
}

}  // namespace

int precedenceOf(const clang::Expr* expression) {
    expression = expression->IgnoreImpCasts();
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(expression)) {
        static const std::map<std::string, int> levels{
            {"*", Multiplying}, {"/", Multiplying}, {"%", Multiplying}, {"+", Adding},   {"-", Adding},
            {"<<", Adding - 1}, {">>", Adding - 1}, {"&", Both + 3},    {"^", Both + 2}, {"|", Both + 1},
            {"&&", Both},       {"||", Either},     {",", Comma}};
        if (binary->isComparisonOp()) {
            return binary->isEqualityOp() ? Comparing : Comparing + 1;
        }
        return binary->isAssignmentOp() ? Assigning : levels.at(binary->getOpcodeStr().str());
    }
    if (isa<clang::AbstractConditionalOperator>(expression)) {
        return Choosing;
    }
    return isa<clang::UnaryOperator, clang::CStyleCastExpr, clang::CompoundLiteralExpr>(expression) ? Prefix : Primary;
}

std::string calleeName(const clang::Stmt* node) {
    const auto* call = dyn_cast_or_null<clang::CallExpr>(node);
    return call == nullptr || call->getDirectCallee() == nullptr ? "" : call->getDirectCallee()->getNameAsString();
}

bool mentions(const clang::Stmt* code, const clang::VarDecl* variable) {
    return variable != nullptr && anyNode(code, [&](const clang::Stmt* node) {
               return isa<clang::DeclRefExpr>(node) && namedVariable(cast<clang::Expr>(node)) == variable;
           });
}

CodeMap::CodeMap(const SyntaxTree& tree, const std::vector<fix::LaunchFacts>& launches) : tree_(tree) {
    for (const clang::Decl* declaration : tree.declarations()) {
        const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
        if (function != nullptr && function->doesThisDeclarationHaveABody() &&
            (launches.empty() || std::ranges::count(launches, function->getName(), &fix::LaunchFacts::kernel) > 0)) {
            addFunction(function);
        }
    }
}

void CodeMap::addFunction(const clang::FunctionDecl* function) {
    if (function != nullptr && tree_.isUsers(function->getLocation()) &&
        std::ranges::count(functions_, function) == 0) {
        functions_.push_back(function);
        addNode(function->getBody(), nullptr, function);
    }
}

void CodeMap::addNode(const clang::Stmt* outermost, const clang::Stmt* parent, const clang::FunctionDecl* function) {
    const clang::Stmt* node = outermost;
    while (const auto* conversion = dyn_cast<clang::ImplicitCastExpr>(node)) {
        node = conversion->getSubExpr();
    }
    if (isa<clang::ConstantExpr, clang::ImplicitValueInitExpr>(node) || !tree_.isUsers(node->getBeginLoc()) ||
        !places_.try_emplace(node, Place{parent, outermost, function}).second) {
        return;
    }
    nodes_.push_back(node);
    addFunction(calledDefinition(node));
    const bool isStandardMacro = node->getBeginLoc().isMacroID() && node->getEndLoc().isMacroID() &&
                                 !isa<clang::AsTypeExpr, clang::BinaryOperator>(node);
    if (!mustStayAsItIs(node) && !isStandardMacro) {
        for (const clang::Stmt* child : evaluatedChildren(node)) {
            addNode(child, node, function);
        }
    }
}

const clang::Stmt* CodeMap::user(const clang::Stmt* node) const {
    const clang::Stmt* above = parent(node);
    return above != nullptr && isa<clang::ParenExpr>(above) ? user(above) : above;
}

const clang::Stmt* CodeMap::statement(const clang::Stmt* node) const {
    return parent(node) == nullptr || isa<clang::CompoundStmt>(parent(node)) ? node : statement(parent(node));
}

const clang::Expr* CodeMap::converted(const clang::Expr* node) const {
    const auto* parentheses = dyn_cast_or_null<clang::ParenExpr>(parent(node));
    return parentheses != nullptr ? converted(parentheses) : cast<clang::Expr>(places_.at(node).outermost);
}

bool CodeMap::isCondition(const clang::Stmt* node) const {
    const auto& [above, outermost, function] = places_.at(node);
    if (const auto* branch = dyn_cast_or_null<clang::IfStmt>(above)) {
        return branch->getCond() == outermost;
    }
    if (const auto* choice = dyn_cast_or_null<clang::ConditionalOperator>(above)) {
        return choice->getCond() == outermost && !choice->getCond()->getType()->isVectorType();
    }
    return above != nullptr && asLoop(above) && asLoop(above)->condition == outermost;
}

bool CodeMap::isDiscarded(const clang::Stmt* node) const {
    const clang::Stmt* above = parent(node);
    return above != nullptr && isa<clang::Expr>(node) && !isCondition(node) &&
           !isa<clang::Expr, clang::DeclStmt, clang::ReturnStmt, clang::SwitchStmt>(above) &&
           !(parent(above) != nullptr && isa<clang::StmtExpr>(parent(above)));
}

int CodeMap::precedenceAt(const clang::Stmt* node) const {
    const auto& [above, outermost, function] = places_.at(node);
    const bool isFirst = above != nullptr && *above->child_begin() == outermost;
    if (const auto* binary = dyn_cast_or_null<clang::BinaryOperator>(above)) {
        if (binary->isAssignmentOp()) {
            return isFirst ? Prefix : Assigning;
        }
        return precedenceOf(binary) + (isFirst ? 0 : 1);
    }
    if (llvm::isa_and_nonnull<clang::UnaryOperator, clang::CStyleCastExpr>(above)) {
        return Prefix;
    }
    if (llvm::isa_and_nonnull<clang::ConditionalOperator>(above)) {
        return isFirst ? Either : Choosing;
    }
    return isFirst && isa<clang::ArraySubscriptExpr, clang::MemberExpr, clang::ExtVectorElementExpr>(above) ? Primary
                                                                                                            : Assigning;
}

std::vector<const clang::VarDecl*> CodeMap::variablesAt(const clang::Stmt* node) const {
    std::vector<const clang::VarDecl*> visible;
    std::set<std::string> names{""};
    const unsigned here = tree_.span(node).begin;
    const auto add = [&](const clang::VarDecl* variable) {
        if (variable != nullptr && tree_.span(variable->getSourceRange()).end <= here &&
            names.insert(variable->getNameAsString()).second) {
            visible.push_back(variable);
        }
    };
    for (const clang::Stmt* scope = parent(node); scope != nullptr; scope = parent(scope)) {
        for (const clang::Stmt* child : scope->children()) {
            std::ranges::for_each(declaredVariables(child), add);
        }
    }
    std::ranges::for_each(function(node)->parameters(), add);
    for (const clang::Decl* declaration : tree_.declarations()) {
        add(dyn_cast<clang::VarDecl>(declaration));
    }
    return visible;
}

}  // namespace clcheck::edits
