#include "compiler/analysis/program_variables.hpp"

#include <algorithm>

#include "compiler/analysis/ast_queries.hpp"

namespace clcheck {
namespace {

const clang::VarDecl* lastingVariableAt(const clang::Stmt* node) {
    const auto* name = dyn_cast<clang::DeclRefExpr>(node);
    const auto* variable = name == nullptr ? nullptr : dyn_cast<clang::VarDecl>(name->getDecl());
    return variable != nullptr && variable->hasGlobalStorage() ? variable->getCanonicalDecl() : nullptr;
}

/// Its code, or its initialiser.
const clang::Stmt* contentsOfDeclaration(const clang::Decl* declaration) {
    const auto* variable = dyn_cast<clang::VarDecl>(declaration);
    return variable != nullptr ? variable->getAnyInitializer() : declaration->getBody();
}

}  // namespace

void forEachWrittenNode(const clang::Stmt* root, const std::function<void(const clang::Stmt*)>& visit) {
    // A long sum is too deep for recursion.
    std::vector<const clang::Stmt*> open{root};
    while (!open.empty()) {
        const clang::Stmt* node = open.back();
        open.pop_back();
        if (node == nullptr) {
            continue;
        }
        visit(node);
        if (const auto* block = dyn_cast<clang::BlockExpr>(node)) {
            open.push_back(block->getBody());
        }
        for (const clang::Stmt* child : node->children()) {
            open.push_back(child);
        }
    }
}

ProgramVariables::ProgramVariables(const SyntaxTree& tree) {
    for (const clang::Decl* declaration : tree.declarations()) {
        noteInitializer(dyn_cast<clang::VarDecl>(declaration));
        if (const auto* function = dyn_cast<clang::FunctionDecl>(declaration)) {
            for (const clang::Decl* inner : function->decls()) {
                noteInitializer(dyn_cast<clang::VarDecl>(inner));
            }
        }
    }
}

void ProgramVariables::noteInitializer(const clang::VarDecl* variable) {
    if (variable != nullptr && variable->hasGlobalStorage() && holdsPointer(variable->getType())) {
        forEachWrittenNode(variable->getInit(),
                           [&](const clang::Stmt* node) { pointedTo_.insert(lastingVariableAt(node)); });
    }
}

bool ProgramVariables::isShared(const clang::VarDecl* variable) const {
    const clang::QualType type = variable->getType();
    if (spaceOf(type) != AddressSpace::Global || type->isBlockPointerType() ||
        type->getBaseElementTypeUnsafe()->isOpenCLSpecificType() ||
        variable->hasDefinition() == clang::VarDecl::DeclarationOnly) {
        return false;
    }
    return !type.isConstant(variable->getASTContext()) || holdsPointer(type) || pointedTo_.contains(variable);
}

ProgramVariables::Reach ProgramVariables::reachOf(const clang::FunctionDecl* kernel) const {
    Reach reach;
    std::vector<const clang::Decl*> reached{kernel->getCanonicalDecl()};
    std::set<const clang::Decl*> known(reached.begin(), reached.end());
    std::int64_t namesBeyondReads = 0;
    for (std::size_t index = 0; index < reached.size(); ++index) {
        const auto* owner = dyn_cast<clang::VarDecl>(reached[index]);
        forEachWrittenNode(contentsOfDeclaration(reached[index]), [&](const clang::Stmt* node) {
            const clang::Expr* place = readPlace(node);
            const clang::VarDecl* read = place == nullptr ? nullptr : rootVariable(place);
            if (read != nullptr && read->hasGlobalStorage() && isShared(read->getCanonicalDecl())) {
                --namesBeyondReads;
            }
            const auto* name = dyn_cast<clang::DeclRefExpr>(node);
            const clang::VarDecl* variable = lastingVariableAt(node);
            if (variable == nullptr && (name == nullptr || !isa<clang::FunctionDecl>(name->getDecl()))) {
                return;
            }
            const bool isNew = known.insert(name->getDecl()->getCanonicalDecl()).second;
            if (isNew) {
                reached.push_back(name->getDecl()->getCanonicalDecl());
            }
            if (variable == nullptr || !isShared(variable)) {
                return;
            }
            ++namesBeyondReads;
            if (isNew) {
                reach.variables.push_back(variable);
            }
            if (owner != nullptr && holdsPointer(owner->getType()) && !isShared(owner)) {
                reach.constantAlias = owner;
            }
        });
    }
    reach.mayChange = namesBeyondReads != 0 || std::ranges::any_of(reach.variables, [](const clang::VarDecl* variable) {
                          return holdsPointer(variable->getType());
                      });
    return reach;
}

}  // namespace clcheck
