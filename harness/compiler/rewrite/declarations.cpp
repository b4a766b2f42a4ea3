#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/origins.hpp"
#include "compiler/rewrite/predication.hpp"
#include "compiler/rewrite/statements.hpp"

namespace clcheck {
namespace {

std::string rewriteInitialValue(Rewriter& rewriter, const clang::VarDecl* variable, const clang::Expr* value) {
    if (value != variable->getInit()) {
        return rewriteValue(rewriter, value);
    }
    std::string text;
    if (rewriter.pointsTo.isFollowed(variable)) {
        Pointer pointer = rewritePointer(rewriter, value);
        pointer.steps.add(setOrigin(rewriter, variable, pointer.origin));
        text = pointer.steps.then(pointer.value);
    } else {
        text = rewriteValue(rewriter, value);
    }
    rewriter.notify(&Observer::onInitializer, variable, text);
    return text;
}

void editVariable(Rewriter& rewriter, const clang::VarDecl* variable, const std::string& condition,
                  std::vector<Edit>& edits) {
    const auto object = rewriter.objects.ofVariable(variable);
    const unsigned end = rewriter.text.endOfDeclarator(variable);
    const auto natural = static_cast<unsigned>(rewriter.context.getDeclAlign(variable).getQuantity());
    if (object && rewriter.objects[*object].neededAlignment > natural) {
        // Alignment is judged from the start of the object, wherever the compiler would have put it.
        edits.push_back(
            {{end, end}, fmt::format("__attribute__((aligned({})))", rewriter.objects[*object].neededAlignment)});
    }
    const clang::QualType type = variable->getType();
    if (spaceOf(type) != AddressSpace::Private || !variable->hasLocalStorage() || type->isSamplerT()) {
        return;
    }
    if (const clang::Expr* initializer = variable->getInit()) {
        const auto rewriteLeaf = [&](const clang::Expr* leaf) {
            const std::string value = rewriteInitialValue(rewriter, variable, leaf);
            return condition.empty() || isConstant(rewriter, leaf)
                       ? value
                       : fmt::format("({} ? ({}) : {})", condition, value, rewriter.zero(leaf->getType()));
        };
        edits.push_back({rewriter.plan.tree.span(initializer), rewriteInitializer(rewriter, initializer, rewriteLeaf)});
    } else if (type->isScalarType() || type->isVectorType() || type->getBaseElementTypeUnsafe()->isEventT()) {
        edits.push_back({{end, end}, type->isArrayType() ? "= {0}" : "= 0"});
    }
}

Steps beforeDeclaration(Rewriter& rewriter, const clang::VarDecl* variable) {
    Steps steps;
    rewriter.notify(&Observer::beforeDeclaration, variable, steps);
    if (rewriter.pointsTo.isFollowed(variable)) {
        const ProvenanceVariables provenance = provenanceOf(rewriter, variable);
        rewriter.scope.temporaries[nullptr] += provenance.object.empty() ? "" : "uint " + provenance.object + " = 0;\n";
        rewriter.scope.temporaries[nullptr] +=
            provenance.offset.empty() ? "" : "size_t " + provenance.offset + " = 0;\n";
        if (!variable->hasInit()) {
            steps.add(setOrigin(rewriter, variable, {.object = std::to_string(nullObject)}));
        }
    }
    return steps;
}

/// Ends the declaration before one of its later variables, and starts another after the statements `between`.
Edit splitDeclaration(const Rewriter& rewriter, const clang::DeclStmt* statement, const clang::VarDecl* previous,
                      const std::string& between) {
    const SyntaxTree& tree = rewriter.plan.tree;
    const auto* first = dyn_cast<clang::VarDecl>(*statement->decl_begin());
    const std::string specifiers =
        first == nullptr ? "(" : rewriter.text.of({tree.span(statement).begin, tree.span(first->getLocation()).begin});
    if (specifiers.find('(') != std::string::npos) {
        throw Unsupported("a declaration of several variables holds a barrier", statement->getBeginLoc());
    }
    const unsigned end =
        previous->hasInit() ? tree.span(previous->getInit()).end : rewriter.text.endOfDeclarator(previous);
    const auto comma = static_cast<unsigned>(tree.source().text.find(',', end));
    return {{comma, comma + 1}, ";\n" + between + specifiers.substr(0, specifiers.find('*')) + " "};
}

}  // namespace

std::string temporariesMarker(Rewriter& rewriter, const clang::RecordDecl* record) {
    return fmt::format("/* temporaries {} */\n", rewriter.numberFor(record));
}

std::string rewriteDeclaration(Rewriter& rewriter, const clang::DeclStmt* statement, const std::string& condition) {
    Steps before;
    Steps afterwards;
    std::vector<Edit> edits;
    std::string after;
    std::string hoisted;
    const clang::VarDecl* previous = nullptr;
    for (const clang::Decl* declaration : statement->decls()) {
        if (const auto* record = dyn_cast<clang::RecordDecl>(declaration)) {
            after += temporariesMarker(rewriter, record);
        }
        const auto* variable = dyn_cast<clang::VarDecl>(declaration);
        if (variable == nullptr) {
            continue;
        }
        // Only a kernel can declare these, and a called kernel becomes a plain function.
        const AddressSpace space = spaceOf(variable->getType());
        if (rewriter.scope.function != rewriter.code.kernel() && !variable->isStaticLocal() &&
            (space == AddressSpace::Local || space == AddressSpace::Constant)) {
            rewriter.helpers += space == AddressSpace::Constant ? rewriter.text.of(statement) + "\n" : "";
            return {};
        }
        const std::string barriers = condition.empty() ? "" : hoistBarriers(rewriter, variable->getInit());
        if (previous == nullptr) {
            hoisted = barriers;
        } else if (!barriers.empty()) {
            edits.push_back(splitDeclaration(rewriter, statement, previous, barriers));
        }
        previous = variable;
        before.add(beforeDeclaration(rewriter, variable));
        editVariable(rewriter, variable, condition, edits);
        const std::string note = noteSharedVariable(rewriter, variable, "&" + rewriter.text.nameOf(variable));
        after += note.empty() ? "" : note + ";\n";
        rewriter.notify(&Observer::afterDeclaration, variable, afterwards);
    }
    after += afterwards.empty() ? "" : onlyIf(condition, afterwards.then("(void)0")) + ";\n";
    return hoisted + before.asStatement() + rewriter.text.of(rewriter.plan.tree.span(statement), std::move(edits)) +
           "\n" + after;
}

}  // namespace clcheck
