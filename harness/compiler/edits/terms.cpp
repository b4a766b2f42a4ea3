// A sign, a term, a factor, a limit or a test that was left out.

#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

bool isPartOf(const Editor& editor, const clang::Expr* node, Precedence level) {
    const auto* above = dyn_cast<clang::BinaryOperator>(editor.code.parent(node));
    return above != nullptr && precedenceOf(above) == level;
}

void addVariables(Editor& editor, const clang::Expr* node, bool endsSum, bool endsProduct) {
    for (const clang::VarDecl* variable : editor.code.variablesAt(node)) {
        const clang::QualType type = variable->getType();
        const bool isSameSort = isReal(node) ? type->hasFloatingRepresentation() : type->isIntegerType();
        if ((!isSameSort && !type->isIntegerType()) || (type->isVectorType() && !node->getType()->isVectorType())) {
            continue;
        }
        const std::string name = variable->getNameAsString();
        const int cost = variable->isReferenced() ? 26 : 14;
        if (endsSum && isSameSort) {
            editor.add(editor.wrap(node, "@ + " + name, Adding), cost);
            editor.add(editor.wrap(node, "@ - " + name, Adding), cost);
        }
        if (endsProduct) {
            editor.add(editor.wrap(node, "@ * " + name, Multiplying), cost + (isSameSort ? 1 : 8));
            editor.add(editor.wrap(node, "@ / " + name, Multiplying), cost + (isReal(node) ? 1 : 12));
        }
        if (endsProduct && isReal(node) && type->isRealFloatingType() && isa<clang::ParmVarDecl>(variable)) {
            // Where a fitted number would do, this one also holds for the parameter's other values.
            const std::string pattern = fmt::format("@ * {} * {}", name, fix::openNumber);
            const int scaledCost = editor.costGiven(variable->isReferenced() ? 46 : 38, {"scaled"});
            editor.leaveOpen(editor.add(editor.wrap(node, pattern, Multiplying), scaledCost), node->getType(), 1);
        }
        if (!endsSum || !isSameSort || editor.typeName(type) != editor.typeName(node->getType())) {
            continue;
        }
        if (isReal(node)) {
            editor.add(editor.wrap(node, fmt::format("fmax(@, {})", name)), cost + 8);
            editor.add(editor.wrap(node, fmt::format("fmin(@, {})", name)), cost + 8);
        } else if (isa<clang::ParmVarDecl>(variable)) {
            editor.add(editor.wrap(node, fmt::format("min(@, {} - 1)", name)), cost + 2).limits = {name};
            editor.add(editor.wrap(node, fmt::format("clamp(@, 0, {} - 1)", name)), cost + 3).limits = {name};
            editor.add(editor.wrap(node, fmt::format("min(@, {})", name)), cost + 10).limits = {name};
            editor.add(editor.wrap(node, "@ % " + name, Multiplying), cost + 10).limits = {name};
        }
    }
}

void addConstants(Editor& editor, const clang::Expr* node, bool endsSum, bool endsProduct) {
    const auto addOpen = [&](const char* sign, Precedence level, double neutral, int cost) {
        const std::string pattern = fmt::format("@ {} {}", sign, fix::openNumber);
        editor.leaveOpen(editor.add(editor.wrap(node, pattern, level), cost), node->getType(), neutral);
    };
    if (endsSum) {
        const std::string one = isReal(node) ? "1.0f" : "1";
        editor.add(editor.wrap(node, "@ + " + one, Adding), isReal(node) ? 24 : 13);
        editor.add(editor.wrap(node, "@ - " + one, Adding), isReal(node) ? 24 : 13);
        addOpen("+", Adding, 0, editor.costGiven(40, {"offset", "shifted"}));
    }
    if (endsProduct) {
        const std::string two = isReal(node) ? "2.0f" : "2";
        editor.add(editor.wrap(node, "@ * " + two, Multiplying), 21).chosenNumber = 2;
        editor.add(editor.wrap(node, "@ / " + two, Multiplying), 21).chosenNumber = 2;
        addOpen("*", Multiplying, 1, editor.costGiven(39, {"scaled"}));
        addOpen("/", Multiplying, 1, editor.costGiven(isReal(node) ? 40 : 44, {"scaled"}));
    }
}

/// One more test of an integer against 0 or against a parameter.
void addTests(Editor& editor, const clang::Expr* condition) {
    const auto variables = editor.code.variablesAt(condition);
    const int cost = editor.costGiven(31, {"border", "tail"});
    const auto offer = [&](const std::string& test, const std::string& opposite,
                           const std::vector<std::string>& limits = {}) {
        editor.add(editor.wrap(condition, "@ && " + test, Both), cost).limits = limits;
        if (!asLoop(editor.code.parent(condition))) {
            editor.add(editor.wrap(condition, "@ || " + opposite, Either), cost).limits = limits;
        }
    };
    for (const clang::VarDecl* tested : variables) {
        if (!tested->isLocalVarDecl() || !tested->getType()->isIntegerType()) {
            continue;
        }
        const std::string name = tested->getNameAsString();
        offer(name + " > 0", name + " == 0");
        offer(name + " >= 0", name + " < 0");
        for (const clang::VarDecl* bound : variables) {
            if (isa<clang::ParmVarDecl>(bound) && bound->getType()->isIntegerType()) {
                const std::string limit = bound->getNameAsString();
                offer(fmt::format("{} < {}", name, limit), fmt::format("{} >= {}", name, limit), {limit});
                offer(fmt::format("{} < {} - 1", name, limit), fmt::format("{} == {} - 1", name, limit), {limit});
            }
        }
    }
}

}  // namespace

bool isOperand(const Editor& editor, const clang::Expr* node) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    const bool isTruth = binary != nullptr && (binary->isComparisonOp() || binary->isLogicalOp());
    return (isInteger(node) || isReal(node)) && editor.code.isValue(node) && !editor.code.isDiscarded(node) &&
           !isTruth && !isa<clang::ParenExpr, clang::InitListExpr>(node);
}

void proposeOffByOne(Editor& editor, const clang::Expr* node) {
    // A number that is spelled out gets other values anyway.
    const auto* sum = dyn_cast<clang::BinaryOperator>(node);
    const clang::Expr* last = sum != nullptr && sum->isAdditiveOp() ? sum->getRHS()->IgnoreImpCasts() : node;
    if (!isOperand(editor, node) || !node->getType()->isIntegerType() ||
        (isa<clang::IntegerLiteral>(last) && editor.text.spells(last->getExprLoc()))) {
        return;
    }
    const clang::Stmt* user = editor.code.user(node);
    const auto* test = dyn_cast<clang::BinaryOperator>(user);
    const bool isBound = test != nullptr && test->isRelationalOp() && test->getRHS()->IgnoreParenImpCasts() == node;
    const bool startsLoop = isa<clang::DeclStmt>(user) && asLoop(editor.code.parent(user));
    if (isBound || startsLoop || isa<clang::ArraySubscriptExpr>(user)) {
        // The other direction is what `<=` for `<` does.
        const bool lowers = isBound && (test->getOpcode() == clang::BO_LT || test->getOpcode() == clang::BO_GE);
        editor.add(editor.wrap(node, lowers ? "@ - 1" : "@ + 1", Adding), 13).mutantSort = MutantSort::OffByOne;
    }
}

void proposeTerms(Editor& editor, const clang::Expr* node) {
    if (editor.code.isCondition(node)) {
        addTests(editor, node);
    }
    if (!isOperand(editor, node)) {
        return;
    }
    const bool endsProduct = !isPartOf(editor, node, Multiplying);
    const bool endsSum = !isPartOf(editor, node, Adding);
    const bool isSpelledConstant =
        isa<clang::IntegerLiteral, clang::FloatingLiteral>(node) && editor.text.spells(node->getExprLoc());
    const auto* above = dyn_cast<clang::BinaryOperator>(editor.code.parent(node));
    const bool followsSign = !endsSum && above->getRHS()->IgnoreImpCasts() == node;
    if (endsProduct && !followsSign && !isSpelledConstant && !node->getType()->isUnsignedIntegerType()) {
        Change negated = editor.wrap(node, "-@", Prefix);
        if (precedenceOf(node) == Multiplying) {
            negated.text = editor.replace(node, "-" + editor.text.of(node), Multiplying).text;
        }
        editor.add(negated, editor.costGiven(isReal(node) ? 11 : 16, {"negated"}));
    }
    if (isSpelledConstant) {
        return;
    }
    if (isReal(node) && precedenceOf(node) == Primary) {
        editor.add(editor.wrap(node, "@ * @", Multiplying), 20);
    }
    if (isReal(node) && endsSum && endsProduct) {
        editor.add(editor.replace(node, "1.0f - " + editor.operand(node, Multiplying), Adding), 27);
    }
    addConstants(editor, node, endsSum, endsProduct);
    addVariables(editor, node, endsSum && (endsProduct || isInteger(node)), endsProduct);
}

}  // namespace clcheck::edits
