#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/memory_access.hpp"
#include "compiler/rewrite/statements.hpp"

namespace clcheck {
namespace {

bool callsUser(const clang::Stmt* node) {
    return calledDefinition(node) != nullptr ||
           std::any_of(node->child_begin(), node->child_end(),
                       [](const auto* child) { return child != nullptr && callsUser(child); });
}

bool isNumber(clang::QualType type) {
    return type->isArithmeticType() || type->isVectorType();
}

void collectLeaves(const clang::Expr* initializer, std::vector<const clang::Expr*>& leaves) {
    if (isa<clang::InitListExpr, clang::DesignatedInitUpdateExpr>(initializer)) {
        for (const clang::Stmt* child : evaluatedChildren(initializer)) {
            collectLeaves(cast<clang::Expr>(child), leaves);
        }
    } else if (initializer->getBeginLoc().isValid()) {
        leaves.push_back(initializer);
    }
}

std::string rewriteConversion(Rewriter& rewriter, const clang::CastExpr* conversion) {
    if (conversion->getCastKind() == clang::CK_LValueToRValue) {
        return loadFrom(rewriter, rewritePlace(rewriter, conversion->getSubExpr()), conversion);
    }
    const bool isImplicit = isa<clang::ImplicitCastExpr>(conversion);
    Conversion observed{isImplicit ? Conversion::Role::Implicit : Conversion::Role::Explicit,
                        rewriteOperand(rewriter, conversion->getSubExpr()), conversion->getType(), conversion};
    rewriter.notify(&Observer::onConversion, observed);
    const std::string& operand = observed.value.text;
    if (isImplicit) {
        return operand;
    }
    // After a vector type, a bare comma list would be a vector literal.
    const char* form = conversion->getType()->isVectorType() ? "(({})({}))" : "(({}) {})";
    const auto* written = cast<clang::CStyleCastExpr>(conversion);
    const Span type{rewriter.plan.tree.span(written->getLParenLoc()).end,
                    rewriter.plan.tree.span(written->getRParenLoc()).begin};
    return fmt::format(
        fmt::runtime(form),
        conversion->getType()->isVectorType() ? rewriter.typeName(conversion->getType()) : rewriter.text.of(type),
        operand);
}

std::string compute(Rewriter& rewriter, Arithmetic arithmetic) {
    rewriter.notify(&Observer::beforeArithmetic, arithmetic);
    arithmetic.compute(rewriter);
    rewriter.notify(&Observer::afterArithmetic, arithmetic);
    return arithmetic.text();
}

std::string rewriteNegation(Rewriter& rewriter, const clang::UnaryOperator* negation) {
    const clang::QualType type = negation->getType();
    const Operand zero{rewriter.zero(type), type, {0, 0}};
    const auto form = [](const std::vector<Operand>& operands) { return "- " + operands[1].text; };
    return compute(
        rewriter,
        {{negation, type, {zero, rewriteOperand(rewriter, negation->getSubExpr())}, form}, clang::BO_Sub, true});
}

std::string rewriteBinary(Rewriter& rewriter, const clang::BinaryOperator* binary) {
    if (binary->isCommaOp()) {
        return "(" + rewriteChildren(rewriter, binary) + ")";
    }
    if (binary->isLogicalOp() || !isNumber(binary->getLHS()->getType())) {
        return rewriteChildren(rewriter, binary);
    }
    const Operand left = rewriteOperand(rewriter, binary->getLHS());
    const Operand right = rewriteOperand(rewriter, binary->getRHS());
    return rewriteArithmetic(rewriter, binary->getOpcode(), left, right, binary->getType(), binary);
}

std::string rewriteOtherValue(Rewriter& rewriter, const clang::Expr* expression) {
    if (changedPlace(expression) != nullptr) {
        return rewriteAssignment(rewriter, expression);
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(expression)) {
        return rewriteBinary(rewriter, binary);
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression);
        unary != nullptr && unary->getOpcode() == clang::UO_Minus) {
        return rewriteNegation(rewriter, unary);
    }
    if (const auto* call = dyn_cast<clang::CallExpr>(expression)) {
        if (calledDefinition(call) == nullptr) {
            return rewriteBuiltinCall(rewriter, call);
        }
        const UserCall rewritten = rewriteUserCall(rewriter, call);
        return rewritten.steps.then(rewritten.text);
    }
    if (const auto* bits = dyn_cast<clang::AsTypeExpr>(expression)) {
        // Clang leaves out the conversion that marks a load here.
        const clang::Expr* source = bits->getSrcExpr();
        return fmt::format("as_{}({})", rewriter.typeName(bits->getType()),
                           source->isGLValue() ? loadFrom(rewriter, rewritePlace(rewriter, source), source)
                                               : rewriteValue(rewriter, source));
    }
    if (isa<clang::UnaryExprOrTypeTraitExpr>(expression)) {
        const auto size = constantInteger(rewriter.context, expression);
        return fmt::format("(({}){})", rewriter.typeName(expression->getType()), size ? size->getZExtValue() : 0);
    }
    if (isa<clang::InitListExpr>(expression)) {
        return rewriteInitializer(rewriter, expression, [&](const auto* leaf) { return rewriteValue(rewriter, leaf); });
    }
    return rewriteChildren(rewriter, expression);
}

std::string rewriteObserved(Rewriter& rewriter, const clang::Expr* expression) {
    rewriter.notify(&Observer::enterValue, expression);
    const auto* conversion = dyn_cast<clang::CastExpr>(expression);
    std::string text =
        conversion != nullptr ? rewriteConversion(rewriter, conversion) : rewriteOtherValue(rewriter, expression);
    rewriter.notify(&Observer::onValue, expression, text);
    return text;
}

}  // namespace

bool isConstant(const Rewriter& rewriter, const clang::Expr* expression) {
    if (expression->getType()->isPointerType() || expression->isGLValue()) {
        return isa<clang::StringLiteral>(expression->IgnoreParens());
    }
    if (rewriter.chains.isDeep(expression)) {
        return false;
    }
    const Span span = rewriter.plan.tree.span(expression);
    const auto& first = rewriter.plan.tree.source().tokenAt(span.begin);
    const bool isStandardMacro = span.end == first.offset + first.length && expression->getBeginLoc().isMacroID() &&
                                 !rewriter.context.getSourceManager().isMacroArgExpansion(expression->getBeginLoc());
    const bool isEvaluated = !isa<clang::UnaryExprOrTypeTraitExpr>(expression);
    return isStandardMacro || (isEvaluated && expression->isEvaluatable(rewriter.context) && !callsUser(expression) &&
                               !anyNode(expression, [&](const clang::Stmt* node) {
                                   return rewriter.anyObserver(&Observer::watchesConstant, node);
                               }));
}

std::string rewriteValue(Rewriter& rewriter, const clang::Expr* expression) {
    if (expression->getType()->isPointerType() && expression->isPRValue()) {
        const Pointer pointer = rewritePointer(rewriter, expression);
        return pointer.steps.then(pointer.value);
    }
    if (const auto known = rewriter.evaluated.find(expression); known != rewriter.evaluated.end()) {
        std::string text = known->second.value;
        // A call that was made ahead of its statement has not yet been seen as a value.
        if (calledDefinition(expression) != nullptr || builtinOf(expression).isCollective()) {
            rewriter.notify(&Observer::onValue, expression, text);
        }
        return text;
    }
    // The parentheses around the argument of as_int are the macro's, and have no text of their own.
    const auto* parenthesized = dyn_cast<clang::ParenExpr>(expression->IgnoreImpCasts());
    const bool hasOwnText = parenthesized == nullptr || !parenthesized->getLParen().isMacroID();
    if (hasOwnText && isConstant(rewriter, expression)) {
        std::string text = rewriter.text.of(expression);
        rewriter.notify(&Observer::onConstant, expression, text);
        return text;
    }
    if (expression == parenthesized) {
        return "(" + rewriteValue(rewriter, parenthesized->getSubExpr()) + ")";
    }
    if (expression->isGLValue()) {
        const Place place = rewritePlace(rewriter, expression);
        return place.steps.then(place.text);
    }
    return rewriter.chains.rewrite(expression, [&] { return rewriteObserved(rewriter, expression); });
}

Operand rewriteOperand(Rewriter& rewriter, const clang::Expr* expression) {
    return {rewriteValue(rewriter, expression), expression->getType(), rewriter.ranges.of(expression)};
}

Operand holdOperand(Rewriter& rewriter, Steps& steps, const clang::Expr* expression) {
    Operand operand = rewriteOperand(rewriter, expression);
    const clang::Expr* place = loadedPlace(expression);
    const clang::VarDecl* variable = place == nullptr ? nullptr : namedVariable(place);
    const bool isStable = rewriter.code.isFixed(variable) && operand.text == rewriter.text.nameOf(variable);
    if (!isStable && !isa<clang::IntegerLiteral>(expression)) {
        operand.text = rewriter.hold(steps, operand.type, operand.text);
    }
    return operand;
}

std::string rewriteChildren(Rewriter& rewriter, const clang::Expr* expression) {
    std::vector<Edit> edits;
    for (const clang::Stmt* child : evaluatedChildren(expression)) {
        const auto* value = dyn_cast<clang::Expr>(child);
        if (value == nullptr) {
            edits.push_back({rewriter.plan.tree.span(child), rewriteStatement(rewriter, child)});
        } else if (isa<clang::BinaryConditionalOperator>(expression) &&
                   value != cast<clang::BinaryConditionalOperator>(expression)->getCommon() &&
                   value != cast<clang::BinaryConditionalOperator>(expression)->getFalseExpr()) {
            continue;
        } else if (!value->getType()->isFunctionPointerType() && !value->getType()->isPlaceholderType()) {
            edits.push_back({rewriter.plan.tree.span(child), rewriteValue(rewriter, value)});
        }
    }
    return rewriter.text.of(rewriter.plan.tree.span(expression), std::move(edits));
}

std::string rewriteInitializer(Rewriter& rewriter, const clang::Expr* initializer,
                               const std::function<std::string(const clang::Expr*)>& rewriteLeaf) {
    std::vector<const clang::Expr*> leaves;
    collectLeaves(initializer, leaves);
    std::vector<Edit> edits;
    edits.reserve(leaves.size());
    for (const clang::Expr* leaf : leaves) {
        edits.push_back({rewriter.plan.tree.span(leaf), rewriteLeaf(leaf)});
    }
    return rewriter.text.of(rewriter.plan.tree.span(initializer), std::move(edits));
}

std::string rewriteArithmetic(Rewriter& rewriter, clang::BinaryOperatorKind operation, const Operand& left,
                              const Operand& right, clang::QualType type, const clang::Expr* at) {
    const auto form = [operation](const std::vector<Operand>& operands) {
        return fmt::format("{} {} {}", operands[0].text, clang::BinaryOperator::getOpcodeStr(operation).str(),
                           operands[1].text);
    };
    return compute(rewriter, {{at, type, {left, right}, form}, operation});
}

}  // namespace clcheck
