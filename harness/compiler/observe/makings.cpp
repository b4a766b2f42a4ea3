#include "compiler/observe/makings.hpp"

#include <algorithm>

#include "compiler/facts/dependence.hpp"

namespace clcheck {
namespace {

class MakingsWalk {
public:
    explicit MakingsWalk(const KernelCode& code) : code_(code) {}

    Makings from(const std::vector<const clang::Expr*>& values) {
        pending_.assign(values.begin(), values.end());
        while (!pending_.empty()) {
            const clang::Stmt* node = pending_.back();
            pending_.pop_back();
            if (node != nullptr && seen_.insert(node).second) {
                visit(node);
            }
        }
        std::ranges::sort(found_.origins.parameters);
        return std::move(found_);
    }

private:
    void visit(const clang::Stmt* node) {
        const Builtin builtin = builtinOf(node);
        const clang::Expr* place = readPlace(node);
        // Clang takes a vector literal for a load.
        const bool loads = place != nullptr && !isa<clang::CompoundLiteralExpr>(place->IgnoreParens()) &&
                           registerVariable(code_, place) == nullptr;
        if (loads || (builtin.kind != BuiltinKind::None && builtin.kind != BuiltinKind::Pure &&
                      !builtin.name.starts_with("get_"))) {
            found_.origins.hasData = true;
        } else if (builtin.name.starts_with("get_")) {
            visitQuery(cast<clang::CallExpr>(node), builtin.name);
        } else if (const clang::FunctionDecl* callee = calledDefinition(node)) {
            forEachNode(seen_.insert(callee).second ? callee->getBody() : nullptr, [&](const clang::Stmt* inner) {
                pending_.push_back(isa<clang::ReturnStmt>(inner) ? inner : nullptr);
            });
        } else if (const auto* name = dyn_cast<clang::DeclRefExpr>(node)) {
            visitVariable(dyn_cast<clang::VarDecl>(name->getDecl()));
        } else {
            if (isa<clang::BinaryOperator>(node)) {
                found_.operators.insert(node);
            }
            std::ranges::copy(evaluatedChildren(node), std::back_inserter(pending_));
        }
    }

    void visitQuery(const clang::CallExpr* query, const std::string& name) {
        constexpr unsigned allAxes = 7;
        const auto axis = query->getNumArgs() == 1 ? constantInteger(code_.context(), query->getArg(0)) : std::nullopt;
        ValueOrigins& origins = found_.origins;
        if (name == "get_global_id" || name == "get_group_id" || name == "get_global_linear_id") {
            origins.axes |= axis && axis->getZExtValue() < 3 ? 1U << axis->getZExtValue() : allAxes;
            origins.hasGroup = origins.hasGroup || name == "get_group_id";
        } else if (name.ends_with("_id")) {
            origins.hasLocalId = true;
        } else if (name.ends_with("local_size")) {
            origins.hasGroupSize = true;
        }
    }

    void visitVariable(const clang::VarDecl* variable) {
        if (variable == nullptr || !seen_.insert(variable).second || variable->getType()->isArrayType()) {
            return;
        }
        const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable);
        if (parameter == nullptr) {
            pending_.push_back(variable->getInit());
        } else if (!code_.isKernelParameter(variable)) {
            std::ranges::copy(code_.argumentsFor(parameter), std::back_inserter(pending_));
        } else if (variable->getType()->isArithmeticType()) {
            found_.origins.parameters.push_back(parameter->getFunctionScopeIndex());
        }
        const auto& changes = code_.facts(variable).changes;
        std::ranges::copy(changes, std::back_inserter(pending_));
        if (!changes.empty()) {
            found_.counters.insert(variable);
            found_.origins.hasCounter = true;
        }
    }

    const KernelCode& code_;
    std::vector<const clang::Stmt*> pending_;
    std::set<const void*> seen_;
    Makings found_;
};

}  // namespace

bool Makings::variesWith(const Makings& other) const {
    return (origins.axes & other.origins.axes) != 0 || (origins.hasLocalId && other.origins.hasLocalId) ||
           std::ranges::any_of(counters, [&](const auto* counter) { return other.counters.contains(counter); });
}

Makings makingsOf(const KernelCode& code, const std::vector<const clang::Expr*>& values) {
    return MakingsWalk(code).from(values);
}

std::vector<const clang::Expr*> addressPartsOf(const clang::Expr* access) {
    const auto* call = dyn_cast<clang::CallExpr>(access);
    if (call == nullptr) {
        return {access};
    }
    std::vector<const clang::Expr*> arguments(call->arg_begin(), call->arg_end());
    switch (builtinOf(call).kind) {
        case BuiltinKind::VectorStore:
            return {arguments.begin() + 1, arguments.end()};
        case BuiltinKind::ImageWrite:
            return {arguments[1]};
        case BuiltinKind::Atomic:
        case BuiltinKind::BlockWrite:
            return {arguments[0]};
        default:
            return arguments;
    }
}

std::string onOneLine(const std::string& text) {
    std::string line;
    for (const char letter : text) {
        const bool isSpace = letter == ' ' || letter == '\n';
        if (!isSpace || !line.ends_with(' ')) {
            line += isSpace ? ' ' : letter;
        }
    }
    return line;
}

std::string shortText(const std::string& text) {
    constexpr std::size_t longest = 60;
    const std::string line = onOneLine(text);
    return line.size() > longest ? line.substr(0, longest) + " ..." : line;
}

}  // namespace clcheck
