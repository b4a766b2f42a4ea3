// A call dropped, added, given other arguments or swapped for its sibling.

#include <algorithm>

#include "compiler/analysis/builtins.hpp"
#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

const std::vector<std::vector<std::string>>& siblingGroups() {
    static const std::vector<std::vector<std::string>> groups{
        {"min", "max"},
        {"fmin", "fmax"},
        {"sin", "cos", "tan", "tanh"},
        {"asin", "acos", "atan"},
        {"sinh", "cosh", "tanh"},
        {"sinpi", "cospi"},
        {"native_sin", "native_cos"},
        {"exp", "exp2", "exp10", "expm1", "log"},
        {"log", "log2", "log10", "log1p"},
        {"sqrt", "rsqrt", "cbrt", "fabs"},
        {"native_sqrt", "native_rsqrt"},
        {"floor", "ceil", "round", "rint", "trunc"},
        {"fmod", "remainder"},
        {"hypot", "fmax", "fdim"},
        {"hadd", "rhadd"},
        {"add_sat", "sub_sat", "abs_diff"},
        {"clz", "popcount"},
        {"any", "all"},
        {"dot", "distance"},
        {"isnan", "isinf", "isfinite"},
        {"atomic_inc", "atomic_dec"},
        {"atomic_add", "atomic_sub", "atomic_min", "atomic_max", "atomic_xchg", "atomic_or", "atomic_and",
         "atomic_xor"},
    };
    return groups;
}

void editQuery(Editor& editor, const clang::CallExpr* call, const std::string& name) {
    const auto ownAxis = constantInteger(editor.tree.context(), call->getArg(0));
    std::size_t axes = 1;
    for (const fix::LaunchFacts& launch : editor.request.launches) {
        axes = std::max(axes, launch.global.size());
    }
    for (const std::string other :
         {"get_global_id", "get_local_id", "get_group_id", "get_global_size", "get_local_size", "get_num_groups"}) {
        for (std::size_t axis = 0; ownAxis && axis < axes; ++axis) {
            const bool keepsAxis = ownAxis->getZExtValue() == axis;
            const bool isOfSameSort = other.ends_with("id") == name.ends_with("id");
            const int cost = isOfSameSort ? 10 : 14;
            editor
                .add(editor.replace(call, fmt::format("{}({})", other, axis)),
                     other == name || keepsAxis ? cost : cost + 12)
                .mutantSort = mutantIf(other == name || (keepsAxis && isOfSameSort), MutantSort::Id);
        }
    }
    for (const clang::VarDecl* variable : editor.code.variablesAt(call)) {
        if (variable->getType()->isIntegerType()) {
            editor.add(editor.replace(call, variable->getNameAsString()), variable->isReferenced() ? 15 : 9);
        }
    }
    // Two ids that have each other's axis.
    for (const clang::Stmt* node : editor.code.nodes()) {
        if (ownAxis && *ownAxis == 0 && calleeName(node) == name && editor.text.of(node) == name + "(1)" &&
            editor.code.function(node) == editor.code.function(call)) {
            editor.add({editor.replace(call, name + "(1)"), editor.replace(node, name + "(0)")}, 14).mutantSort =
                MutantSort::Id;
        }
    }
}

void editCallee(Editor& editor, const clang::CallExpr* call, const std::string& name) {
    const auto offer = [&](const std::string& other, int cost, bool isMutant) {
        editor.add(editor.replaceToken(call, call->getCallee()->getExprLoc(), other, Reach::Node), cost).mutantSort =
            mutantIf(isMutant, MutantSort::Call);
    };
    for (const auto& group : siblingGroups()) {
        const auto own = static_cast<std::size_t>(std::ranges::find(group, name) - group.begin());
        for (std::size_t other = 0; own < group.size() && other < group.size(); ++other) {
            offer(group[other], 10, other == (own ^ 1U) % group.size());
        }
    }
    if (name.starts_with("convert_") && isInteger(call)) {
        const std::string stem = name.substr(0, name.find('_', name.find('_') + 1));
        for (const char* mode : {"", "_sat", "_rte", "_sat_rte", "_rtn", "_rtp"}) {
            offer(stem + mode, 12, *mode == 0);
        }
    }
    for (const clang::Decl* declaration : editor.tree.declarations()) {
        const auto* other = dyn_cast<clang::FunctionDecl>(declaration);
        if (other != nullptr &&
            editor.tree.context().hasSameType(other->getType(), call->getDirectCallee()->getType())) {
            offer(other->getNameAsString(), 11, false);
        }
    }
    const auto argument = [&](unsigned index, int level) { return editor.operand(call->getArg(index), level); };
    if (name == "atan2") {
        editor.add(editor.replace(call, fmt::format("atan({} / {})", argument(0, Multiplying), argument(1, Prefix))),
                   16);
    }
    const auto* quotient =
        name == "atan" ? dyn_cast<clang::BinaryOperator>(call->getArg(0)->IgnoreParenImpCasts()) : nullptr;
    if (quotient != nullptr && quotient->getOpcode() == clang::BO_Div) {
        editor.add(editor.replace(call, fmt::format("atan2({}, {})", editor.text.of(quotient->getLHS()),
                                                    editor.text.of(quotient->getRHS()))),
                   11);
    }
    if (name == "clamp") {
        editor.add(editor.replace(call, fmt::format("max({}, {})", argument(0, Assigning), argument(1, Assigning))), 20)
            .mutantSort = MutantSort::Guard;
        editor.add(editor.replace(call, fmt::format("min({}, {})", argument(0, Assigning), argument(2, Assigning))), 20)
            .mutantSort = MutantSort::Guard;
    }
}

void editArguments(Editor& editor, const clang::CallExpr* call) {
    const auto isSameType = [&](const clang::Expr* first, const clang::Expr* second) {
        return editor.tree.context().hasSameUnqualifiedType(first->getType(), second->getType());
    };
    for (unsigned index = 0; index < call->getNumArgs(); ++index) {
        const clang::Expr* argument = call->getArg(index);
        if (isSameType(argument, call) || (call->getType()->isRealType() && argument->getType()->isRealType())) {
            editor.add(editor.replace(call, argument), 12).mutantSort = mutantIf(
                index == 0 || calleeName(call).ends_with("min") || calleeName(call).ends_with("max"), MutantSort::Call);
        }
        for (unsigned later = index + 1; later < call->getNumArgs(); ++later) {
            const clang::Expr* other = call->getArg(later);
            if (isSameType(argument, other)) {
                editor
                    .add({{editor.text.extent(argument), editor.text.of(other), call, Reach::Node},
                          {editor.text.extent(other), editor.text.of(argument), call, Reach::Node}},
                         12)
                    .mutantSort = mutantIf(later == index + 1, MutantSort::Order);
            }
        }
    }
}

void addCalls(Editor& editor, const clang::Expr* node) {
    const bool isWhole = editor.code.precedenceAt(node) <= Assigning;
    const int cost = isWhole ? 17 : 23;
    const int limitCost = editor.costGiven(cost + 14, {"unclamped", "wrapped"});
    if (isReal(node)) {
        const bool isRounded = isInteger(editor.code.converted(node));
        for (const char* pattern : {"fabs(@)", "sqrt(@)", "fmax(@, 0.0f)"}) {
            editor.add(editor.wrap(node, pattern), cost);
        }
        for (const char* pattern : {"round(@)", "rint(@)", "floor(@)", "ceil(@)"}) {
            editor.add(editor.wrap(node, pattern),
                       isRounded ? editor.costGiven(14, {"rounded-toward-zero", "rounded-away-from-zero"}) : cost + 18);
        }
        for (const char* pattern :
             {"clamp(@, 0.0f, 1.0f)", "fmin(@, 1.0f)", "fmin(@, 0.0f)", "clamp(@, 0.0f, 255.0f)"}) {
            editor.add(editor.wrap(node, pattern), limitCost);
        }
        for (const char* pattern : {"exp(@)", "log(@)", "tanh(@)", "sin(@)", "cos(@)", "rsqrt(@)"}) {
            editor.add(editor.wrap(node, pattern), cost + 16);
        }
    } else if (editor.typeName(node->getType()) == "int") {
        editor.add(editor.wrap(node, "max(@, 0)"), cost);
        if (!isa<clang::ArraySubscriptExpr>(editor.code.parent(node))) {
            editor.add(editor.wrap(node, "(int)abs(@)", Primary), cost);
            editor.add(editor.wrap(node, "min(@, 255)"), limitCost);
            editor.add(editor.wrap(node, "clamp(@, 0, 255)"), limitCost + 1);
        }
    }
}

}  // namespace

void proposeCalls(Editor& editor, const clang::Expr* node) {
    const std::string name = calleeName(node);
    const BuiltinKind kind = builtinOf(node).kind;
    if (kind == BuiltinKind::Barrier || kind == BuiltinKind::Fence || kind == BuiltinKind::Printf) {
        return;
    }
    if (const auto* call = name.empty() ? nullptr : cast<clang::CallExpr>(node)) {
        if (name.starts_with("get_") && kind != BuiltinKind::None && call->getNumArgs() == 1 &&
            isInteger(call->getArg(0))) {
            editQuery(editor, call, name);
            return;
        }
        editCallee(editor, call, name);
        editArguments(editor, call);
    }
    if (isOperand(editor, node) && !node->isEvaluatable(editor.tree.context())) {
        addCalls(editor, node);
    }
}

}  // namespace clcheck::edits
