#include "compiler/edits/guard_program.hpp"

#include <clang/AST/TypeLoc.h>

#include <algorithm>

#include "compiler/analysis/ast_queries.hpp"
#include "compiler/analysis/builtins.hpp"
#include "core/protocol/edit_request.hpp"

namespace clcheck {
namespace embedded {
extern const std::string_view guardRuntime;
}
namespace edits {
namespace {

constexpr std::string_view hiddenArguments = "clc_table, clc_launch";

class Guards {
public:
    explicit Guards(const SyntaxTree& tree) : tree_(tree) {}

    std::string text() {
        for (const clang::Decl* declaration : tree_.declarations()) {
            if (const auto* function = dyn_cast<clang::FunctionDecl>(declaration)) {
                guardFunction(function);
            }
        }
        return fix::withEdits(tree_.source().text, edits_);
    }

private:
    void insert(unsigned offset, std::string text) { edits_.push_back({{}, offset, 0, std::move(text)}); }

    void guardFunction(const clang::FunctionDecl* function) {
        const clang::FunctionTypeLoc type = function->getFunctionTypeLoc();
        const unsigned close = tree_.span(type.getRParenLoc()).begin;
        const unsigned open = function->param_empty() ? tree_.span(type.getLParenLoc()).end : close;
        edits_.push_back({{}, open, close - open, function->param_empty() ? "CLC_HIDDEN" : ", CLC_HIDDEN"});
        if (!function->doesThisDeclarationHaveABody()) {
            return;
        }
        std::string prologue = " uint clc_steps = 0;";
        steadyParameters_.clear();
        if (function->hasAttr<clang::OpenCLKernelAttr>()) {
            for (const clang::ParmVarDecl* parameter : function->parameters()) {
                if (!parameter->getType()->isPointerType()) {
                    continue;
                }
                steadyParameters_.insert(parameter);
                if (spaceOf(parameter->getType()->getPointeeType()) == AddressSpace::Global) {
                    prologue += fmt::format(" clc_note_address({}, {}, (size_t){});", hiddenArguments,
                                            parameter->getFunctionScopeIndex(), parameter->getNameAsString());
                }
            }
        }
        forEachNode(function->getBody(), [&](const clang::Stmt* node) {
            steadyParameters_.erase(changedPlace(node) == nullptr ? nullptr : namedVariable(changedPlace(node)));
        });
        insert(tree_.span(function->getBody()).begin + 1, prologue);
        visit(function->getBody());
    }

    /// What follows the index in the call that checks it; empty when it is left alone.
    [[nodiscard]] std::pair<std::string, std::string> indexGuard(const clang::ArraySubscriptExpr* subscript) const {
        const clang::Expr* base = subscript->getBase()->IgnoreParenImpCasts();
        const clang::VarDecl* variable = namedVariable(base);
        const std::uint64_t size = sizeOf(tree_.context(), subscript->getType());
        if (const auto* array = tree_.context().getAsConstantArrayType(base->getType())) {
            return {"clc_in_array", std::to_string(array->getSize().getZExtValue())};
        }
        if (steadyParameters_.contains(variable)) {
            return {"clc_in_argument",
                    fmt::format("{}, {}", cast<clang::ParmVarDecl>(variable)->getFunctionScopeIndex(), size)};
        }
        if (variable != nullptr && base->getType()->isPointerType() &&
            spaceOf(subscript->getType()) == AddressSpace::Global) {
            return {"clc_in_any_argument", fmt::format("(size_t){}, {}", variable->getNameAsString(), size)};
        }
        return {};
    }

    /// The text that goes before and after a child.
    [[nodiscard]] std::pair<std::string, std::string> guardOf(const clang::Stmt* node, const clang::Stmt* child) {
        const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(node);
        if (subscript != nullptr && child == subscript->getIdx() && !onlyAddressed_.contains(subscript)) {
            const auto [function, rest] = indexGuard(subscript);
            if (!function.empty()) {
                return {fmt::format(" {}({}, (", function, hiddenArguments), fmt::format("), {})", rest)};
            }
        }
        const auto* binary = dyn_cast<clang::BinaryOperator>(node);
        if (binary != nullptr && child == binary->getRHS() && binary->getOpcodeStr().find_first_of("/%") == 0 &&
            binary->getRHS()->getType()->isIntegerType() && !constantInteger(tree_.context(), binary->getRHS())) {
            const auto type = elementTypeOf(tree_.context(), binary->getRHS()->getType());
            return {fmt::format(" ({})clc_divisor({}, ", type ? type->name() : "int", hiddenArguments), ")"};
        }
        if (const auto loop = asLoop(node); loop && child == loop->condition) {
            return {fmt::format(" clc_may_go_on({}, ++clc_steps) && (", hiddenArguments), ")"};
        }
        const auto* branch = dyn_cast<clang::IfStmt>(node);
        const auto* choice = dyn_cast<clang::ConditionalOperator>(node);
        if ((branch != nullptr && child == branch->getCond()) ||
            (choice != nullptr && child == choice->getCond() && !choice->getCond()->getType()->isVectorType())) {
            const unsigned word = fix::table::firstArmWord + 2 * branches_++ % fix::table::armWords;
            return {fmt::format(" clc_take_arm({}, {}, !!(", hiddenArguments, word), "))"};
        }
        return {};
    }

    /// `&a[n]` is no access, unless an atomic function goes on to make one.
    void noteAddresses(const clang::Stmt* node) {
        if (isa<clang::CastExpr, clang::ParenExpr>(node) || builtinOf(node).kind == BuiltinKind::Atomic) {
            return;
        }
        for (const clang::Stmt* child : evaluatedChildren(node)) {
            const auto* operand = dyn_cast<clang::Expr>(child);
            const auto* address =
                operand == nullptr ? nullptr : dyn_cast<clang::UnaryOperator>(operand->IgnoreParenCasts());
            if (address != nullptr && address->getOpcode() == clang::UO_AddrOf) {
                onlyAddressed_.insert(address->getSubExpr()->IgnoreParens());
            }
        }
    }

    void visit(const clang::Stmt* node) {
        noteAddresses(node);
        const auto variables = declaredVariables(node);
        if (!variables.empty() && spaceOf(variables.front()->getType()) == AddressSpace::Constant) {
            return;
        }
        for (const clang::Stmt* child : evaluatedChildren(node)) {
            const auto [before, after] = guardOf(node, child);
            if (!before.empty()) {
                insert(tree_.span(child).begin, before);
            }
            visit(child);
            if (!after.empty()) {
                insert(tree_.span(child).end, after);
            }
        }
        const auto* call = dyn_cast<clang::CallExpr>(node);
        const clang::FunctionDecl* callee = calledDefinition(node);
        if (callee != nullptr && tree_.isUsers(callee->getLocation())) {
            insert(tree_.span(call->getRParenLoc()).begin,
                   fmt::format("{}{}", call->getNumArgs() == 0 ? "" : ", ", hiddenArguments));
        }
    }

    const SyntaxTree& tree_;
    std::vector<fix::TextEdit> edits_;
    unsigned branches_ = 0;
    std::set<const clang::Expr*> onlyAddressed_;
    std::set<const clang::VarDecl*> steadyParameters_;  ///< A kernel's pointers that it never moves.
};

}  // namespace

std::string guardProgram(const SyntaxTree& tree) {
    return fmt::format("#define CLC_OUTSIDE {}\n#define CLC_ZERO_DIVISOR {}\n#define CLC_STEP_LIMIT {}\n{}\n{}",
                       fix::table::outsideWord, fix::table::zeroDivisorWord, fix::table::stepLimitWord,
                       embedded::guardRuntime, Guards(tree).text());
}

}  // namespace edits
}  // namespace clcheck
