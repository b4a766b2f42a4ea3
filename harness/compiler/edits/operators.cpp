// Another operator, another order or grouping of operands, or one of them dropped.

#include <algorithm>

#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

/// Each with its cost.
std::map<std::string, int> otherOperators(const clang::BinaryOperator* binary) {
    const bool isWhole = isInteger(binary->getLHS()) && isInteger(binary->getRHS());
    const std::string own = binary->getOpcodeStr().str();
    std::map<std::string, int> others;
    const auto offer = [&](std::initializer_list<const char*> group, int cost) {
        const bool isMember = std::ranges::count(group, own) > 0;
        for (const char* other : group) {
            if (isMember && other != own) {
                others.try_emplace(other, cost);
            }
        }
    };
    for (const auto& pair : {std::pair("+", "-"),
                             {"*", "/"},
                             {"<", "<="},
                             {">", ">="},
                             {"<", ">"},
                             {"==", "!="},
                             {"&&", "||"},
                             {"&", "|"},
                             {"<<", ">>"},
                             {"=", "+="},
                             {"+=", "-="}}) {
        offer({pair.first, pair.second}, 10);
    }
    offer({"<", "<=", ">", ">=", "==", "!="}, 12);
    offer({"+", "-", "*", "/"}, 13);
    offer({"=", "+=", "-=", "*=", "/="}, 13);
    if (isWhole) {
        offer({"/", "%"}, 10);
        offer({"&", "|", "^"}, 12);
        offer({"&=", "|=", "^=", "=", "+="}, own == "=" ? 30 : 14);
        offer({"<<=", ">>=", "*=", "/="}, 14);
        offer({"&", "&&"}, 14);
        offer({"%", "&"}, 16);
        offer({"*", "/", "<<", ">>"}, 30);
        offer({"+", "|", "^"}, own == "+" ? 34 : 16);
    }
    return others;
}

MutantSort mutantSortOf(const clang::BinaryOperator* binary, const std::string& other, int cost) {
    // For the operators that have no close sibling.
    static const std::map<std::string, std::string> likeliest{{"*", "+"},   {"^", "|"},     {"*=", "+="},
                                                              {"/=", "-="}, {"|=", "="},    {"&=", "|="},
                                                              {"^=", "|="}, {"<<=", ">>="}, {">>=", "<<="}};
    const auto entry = likeliest.find(binary->getOpcodeStr().str());
    const bool isLikely = cost == 10 || (entry != likeliest.end() && entry->second == other);
    // Such a variable often still holds the 0 that it was declared with, so that adding to it is the same.
    const bool setsVariable = binary->getOpcode() == clang::BO_Assign && rootVariable(binary->getLHS()) != nullptr &&
                              spaceOf(binary->getLHS()->getType()) == AddressSpace::Private;
    return mutantIf(isLikely && !setsVariable,
                    binary->isComparisonOp() ? MutantSort::Comparison : MutantSort::Operator);
}

/// As the parentheses of `a + (b + c)` do.
bool onlyOrdersRounding(const Editor& editor, const clang::Expr* parentheses) {
    const auto* inner = dyn_cast<clang::BinaryOperator>(parentheses->IgnoreParens());
    const auto* outer = dyn_cast<clang::BinaryOperator>(editor.code.parent(parentheses));
    return inner != nullptr && outer != nullptr && isReal(inner) && precedenceOf(inner) == precedenceOf(outer) &&
           (outer->getOpcode() == clang::BO_Add || outer->getOpcode() == clang::BO_Mul);
}

void regroup(Editor& editor, const clang::BinaryOperator* outer) {
    const std::string sign = " " + outer->getOpcodeStr().str() + " ";
    const auto arithmetic = [](const clang::Expr* side) {
        const auto* inner = dyn_cast<clang::BinaryOperator>(side->IgnoreImpCasts());
        return inner != nullptr && !inner->isComparisonOp() ? inner : nullptr;
    };
    const auto group = [&](const clang::Expr* first, const clang::Expr* last) {
        const UserText& text = editor.text;
        editor.add({{startOf(text.extent(first)), "(", outer, Reach::Operators},
                    {endOf(text.extent(last)), ")", outer, Reach::Operators}},
                   15);
    };
    if (const auto* left = arithmetic(outer->getLHS())) {
        group(left->getRHS(), outer->getRHS());
        // In `a + b + c * d` the parentheses may have held all three terms.
        if (const auto* right = arithmetic(outer->getRHS())) {
            group(left->getRHS(), right->getLHS());
        }
        if (left->isMultiplicativeOp() && outer->isMultiplicativeOp() && isInteger(outer)) {
            const std::string swapped = editor.text.of(left->getLHS()) + sign + editor.text.of(outer->getRHS()) + " " +
                                        left->getOpcodeStr().str() + " " + editor.text.of(left->getRHS());
            editor.add(editor.replace(outer, swapped, Multiplying), 16);
        }
    }
    if (const auto* right = arithmetic(outer->getRHS())) {
        group(outer->getLHS(), right->getLHS());
    }
}

void editBinary(Editor& editor, const clang::BinaryOperator* binary) {
    for (const auto& [other, cost] : otherOperators(binary)) {
        const bool keepsGroups = binary->isAssignmentOp() || (binary->isAdditiveOp() && (other == "+" || other == "-"));
        const bool isChained = editor.code.precedenceAt(binary) > Comparing;
        const Reach reach = keepsGroups || (binary->isComparisonOp() && !isChained) ? Reach::Node : Reach::Operators;
        editor.add(editor.replaceToken(binary, binary->getOperatorLoc(), other, reach), cost).mutantSort =
            mutantSortOf(binary, other, cost);
    }
    if (binary->isAssignmentOp() || binary->isCommaOp()) {
        return;
    }
    const int level = precedenceOf(binary);
    const clang::BinaryOperatorKind kind = binary->getOpcode();
    if (kind == clang::BO_Sub || kind == clang::BO_Div || kind == clang::BO_Rem || binary->isShiftOp()) {
        const std::string swapped =
            fmt::format("{} {} {}", editor.operand(binary->getRHS(), level), binary->getOpcodeStr().str(),
                        editor.operand(binary->getLHS(), level + 1));
        editor.add(editor.replace(binary, swapped, level), 12).mutantSort = MutantSort::Order;
    }
    if (!binary->isComparisonOp()) {
        const MutantSort dropped = binary->isLogicalOp() ? MutantSort::Guard : MutantSort::Term;
        const bool isFirstTerm = precedenceOf(binary->getLHS()) != level &&
                                 (kind == clang::BO_Add || kind == clang::BO_Mul || level < Comparing);
        editor.add(editor.replace(binary, binary->getLHS()), 12).mutantSort = dropped;
        editor.add(editor.replace(binary, binary->getRHS()), 13).mutantSort = mutantIf(isFirstTerm, dropped);
        regroup(editor, binary);
    }
    if (kind == clang::BO_Div && binary->getType()->isIntegerType()) {
        const std::string divisor = editor.operand(binary->getRHS(), Prefix);
        const std::string dividend = editor.operand(binary->getLHS(), Adding);
        Change asFloat = editor.wrap(binary->getLHS()->IgnoreImpCasts(), "(float)@", Prefix);
        editor.add({asFloat.where, asFloat.text, binary, Reach::Statement}, 14);
        for (const char* form : {"({0} + {1} - 1) / {1}", "({0} + {1} / 2) / {1}"}) {
            editor.add(editor.replace(binary, fmt::format(fmt::runtime(form), dividend, divisor), Multiplying), 24);
        }
    }
}

void editUnary(Editor& editor, const clang::UnaryOperator* unary) {
    if (unary->isIncrementDecrementOp()) {
        const std::string own = unary->isIncrementOp() ? "++" : "--";
        const std::string target = editor.text.of(unary->getSubExpr());
        editor.add(editor.replaceToken(unary, unary->getOperatorLoc(), own == "++" ? "--" : "++", Reach::Node), 11)
            .mutantSort = MutantSort::Operator;
        if (!editor.code.isDiscarded(unary)) {
            editor.add(editor.replace(unary, unary->isPrefix() ? target + own : own + target, Prefix), 11).mutantSort =
                MutantSort::Operator;
            return;
        }
        const std::string step = fmt::format("{} {}= ", target, own.front());
        editor.leaveOpen(editor.add(editor.replace(unary, step + std::string(fix::openNumber), Assigning), 18),
                         unary->getType(), 1);
        editor.add(editor.replace(unary, target + " *= 2", Assigning), 20);
        for (const char* stride : {"get_local_size(0)", "get_global_size(0)"}) {
            editor.add(editor.replace(unary, step + stride, Assigning), 20);
        }
        for (const clang::VarDecl* variable : editor.code.variablesAt(unary)) {
            if (variable->getType()->isIntegerType()) {
                editor.add(editor.replace(unary, step + variable->getNameAsString(), Assigning), 22);
            }
        }
    } else if (unary->isArithmeticOp()) {
        editor.add(editor.replace(unary, unary->getSubExpr()), 10).mutantSort = MutantSort::Operator;
    }
}

/// By De Morgan's laws, which reads better than a `!` in front.
std::vector<Change> negation(const Editor& editor, const clang::Expr* condition) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(condition->IgnoreParenImpCasts());
    if (binary != nullptr && binary->isComparisonOp() && isInteger(binary->getLHS())) {
        const auto opposite = clang::BinaryOperator::negateComparisonOp(binary->getOpcode());
        return {editor.replaceToken(condition, binary->getOperatorLoc(),
                                    clang::BinaryOperator::getOpcodeStr(opposite).str(), Reach::Operators)};
    }
    const auto isOtherLogic = [&](const clang::Stmt* side) {
        const auto* inner = dyn_cast<clang::BinaryOperator>(cast<clang::Expr>(side)->IgnoreImpCasts());
        return inner != nullptr && inner->isLogicalOp() && inner->getOpcode() != binary->getOpcode();
    };
    if (binary == nullptr || !binary->isLogicalOp() || std::ranges::any_of(binary->children(), isOtherLogic)) {
        return {{editor.text.extent(condition), "!" + editor.operand(condition, Prefix), condition, Reach::Operators}};
    }
    std::vector<Change> changes{editor.replaceToken(
        condition, binary->getOperatorLoc(), binary->getOpcode() == clang::BO_LOr ? "&&" : "||", Reach::Operators)};
    for (const clang::Expr* side : {binary->getLHS(), binary->getRHS()}) {
        for (Change change : negation(editor, side->IgnoreImpCasts())) {
            change.node = condition;
            changes.push_back(std::move(change));
        }
    }
    return changes;
}

void dropTest(Editor& editor, const clang::Expr* condition) {
    const auto* branch = dyn_cast<clang::IfStmt>(editor.code.parent(condition));
    if (branch == nullptr || branch->getElse() != nullptr) {
        return;
    }
    MaybeExtent head = editor.text.extent(clang::SourceRange(branch->getIfLoc(), branch->getRParenLoc()));
    if (const MaybeExtent body = editor.text.extent(branch->getThen()); head && body && head->file == body->file) {
        head->end = body->begin;
        Candidate& dropped =
            editor.add({{head, ""}}, 19, "do this whether or not " + quoteCode(editor.text.of(condition)));
        dropped.choices = editor.choicesFor({editor.replace(condition, "1")});
        dropped.mutantSort = mutantIf(!onlyJumps(branch->getThen()), MutantSort::Guard);
    }
}

void editStatement(Editor& editor, const clang::Expr* node) {
    const auto* block = dyn_cast<clang::CompoundStmt>(editor.code.parent(node));
    const bool holdsCall = isa<clang::CallExpr>(node) && !calleeName(node).starts_with("atom");
    if (holdsCall || block == nullptr) {
        return;
    }
    removeStatement(editor, node);
    const auto* const next = std::next(std::find(block->body_begin(), block->body_end(), node));
    if (next < block->body_end() && isa<clang::BinaryOperator, clang::UnaryOperator>(*next)) {
        editor.add({editor.replace(node, editor.text.of(*next)), editor.replace(*next, editor.text.of(node))}, 20,
                   fmt::format("put {} before {}", quoteCode(editor.text.of(*next)), quoteCode(editor.text.of(node))));
    }
}

}  // namespace

void proposeOperators(Editor& editor, const clang::Expr* node) {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(node)) {
        editBinary(editor, binary);
    } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(node)) {
        editUnary(editor, unary);
    } else if (const auto* choice = dyn_cast<clang::ConditionalOperator>(node)) {
        editor.add(editor.replace(node, choice->getTrueExpr()), 20).mutantSort = MutantSort::Guard;
        editor.add(editor.replace(node, choice->getFalseExpr()), 20).mutantSort = MutantSort::Guard;
    } else if (isa<clang::ParenExpr>(node) && editor.code.precedenceAt(node) > Assigning) {
        const std::string inside = editor.text.of(cast<clang::ParenExpr>(node)->getSubExpr());
        editor.add({editor.text.extent(node), inside, node, Reach::Operators}, 15).mutantSort =
            mutantIf(!onlyOrdersRounding(editor, node), MutantSort::Operator);
    } else if (const auto* conversion = dyn_cast<clang::CStyleCastExpr>(node)) {
        const std::string inside = editor.text.of(conversion->getSubExpr());
        editor.add({editor.text.extent(node), inside, node, Reach::Statement}, 16).mutantSort = MutantSort::Type;
        if (editor.typeName(node->getType()) == "float") {
            editor.add({editor.text.extent(node), "(double)" + inside, node, Reach::Statement}, 26);
        }
    }
    if (editor.code.isCondition(node) && !asLoop(editor.code.parent(node))) {
        editor.add(negation(editor, node), 13, "invert " + quoteCode(editor.text.of(node))).steersControl = true;
        dropTest(editor, node);
    }
    if (editor.code.isDiscarded(node)) {
        editStatement(editor, node);
    }
}

}  // namespace clcheck::edits
