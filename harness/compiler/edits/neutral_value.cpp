#include "compiler/edits/neutral_value.hpp"

#include <algorithm>

namespace clcheck::edits {
namespace {

/// `Sum` is all that 0 is neutral to.
enum class Fold { None, Sum, Product, Mask, All, Least, Greatest };

bool isOperandAt(const clang::Expr* operand, const clang::Stmt* node) {
    return operand->IgnoreParenImpCasts() == node;
}

/// The variable that a place is a part of, or that points to it.
const clang::VarDecl* holderOf(const clang::Expr* place) {
    const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place->IgnoreParenImpCasts());
    return subscript != nullptr ? holderOf(subscript->getBase()) : rootVariable(place->IgnoreParenImpCasts());
}

Fold foldOfCall(const clang::CallExpr* call, const clang::Stmt* operand) {
    static const std::map<std::string, Fold> folds{
        {"min", Fold::Least}, {"fmin", Fold::Least}, {"max", Fold::Greatest}, {"fmax", Fold::Greatest},
        {"add", Fold::Sum},   {"sub", Fold::Sum},    {"inc", Fold::Sum},      {"dec", Fold::Sum},
        {"or", Fold::Sum},    {"xor", Fold::Sum},    {"and", Fold::Mask},     {"add_sat", Fold::Sum}};
    std::string name = calledDefinition(call) == nullptr ? calleeName(call) : "";
    if (name == "fma" || name == "mad" || name == "mad24") {
        return isOperandAt(call->getArg(2), operand) ? Fold::Sum : Fold::Product;
    }
    if (name.starts_with("atom")) {
        name = fix::replaceAll(name, "_explicit", "");
        name.erase(0, name.rfind('_') + 1);
    }
    return folds.contains(name) ? folds.at(name) : Fold::None;
}

/// What the node's user does with it.
Fold foldAbove(const Editor& editor, const clang::Stmt* node) {
    const clang::Stmt* user = editor.code.user(node);
    if (const auto* call = dyn_cast_or_null<clang::CallExpr>(user)) {
        return foldOfCall(call, node);
    }
    if (const auto* unary = dyn_cast_or_null<clang::UnaryOperator>(user)) {
        return unary->isIncrementDecrementOp() ? Fold::Sum : Fold::None;
    }
    static const std::map<std::string, Fold> folds{
        {"+", Fold::Sum},     {"+=", Fold::Sum},     {"-", Fold::Sum},  {"-=", Fold::Sum}, {"|", Fold::Sum},
        {"|=", Fold::Sum},    {"^", Fold::Sum},      {"^=", Fold::Sum}, {"||", Fold::Sum}, {"&&", Fold::All},
        {"*", Fold::Product}, {"*=", Fold::Product}, {"&", Fold::Mask}, {"&=", Fold::Mask}};
    const auto* binary = dyn_cast_or_null<clang::BinaryOperator>(user);
    const auto known = binary == nullptr ? folds.end() : folds.find(binary->getOpcodeStr().str());
    return known == folds.end() ? Fold::None : known->second;
}

struct Accumulation {
    Fold fold = Fold::None;
    const clang::VarDecl* target = nullptr;
};

/// As in `if (v > best) best = v;` and `best = v > best ? v : best;`, where the node is the first `best`.
Accumulation selectionBy(const Editor& editor, const clang::BinaryOperator* test, const clang::Expr* node) {
    const bool isLeft = isOperandAt(test->getLHS(), node);
    const bool holdsIfLess = isLeft == (test->getOpcode() == clang::BO_LT || test->getOpcode() == clang::BO_LE);
    const auto spelling = [&](const clang::Expr* code) { return editor.tree.text(code->IgnoreParenImpCasts()); };
    const std::string own = spelling(node);
    const std::string other = spelling(isLeft ? test->getRHS() : test->getLHS());
    const auto assigns = [&](const clang::Stmt* code, const std::string& value) {
        const auto* store = dyn_cast_or_null<clang::BinaryOperator>(code);
        return store != nullptr && store->getOpcode() == clang::BO_Assign && spelling(store->getLHS()) == own &&
               spelling(store->getRHS()) == value;
    };
    const auto* branch = dyn_cast_or_null<clang::IfStmt>(editor.code.user(test));
    const auto* choice = dyn_cast_or_null<clang::ConditionalOperator>(editor.code.user(test));
    const bool isChosen = choice != nullptr && assigns(editor.code.user(choice), spelling(choice));
    const auto chooses = [&](const std::string& first, const std::string& second) {
        return isChosen && spelling(choice->getTrueExpr()) == first && spelling(choice->getFalseExpr()) == second;
    };
    const bool takesOther = chooses(other, own) ||
                            (branch != nullptr &&
                             anyNode(branch->getThen(), [&](const clang::Stmt* code) { return assigns(code, other); }));
    if (!takesOther && !chooses(own, other)) {
        return {};
    }
    return {holdsIfLess == takesOther ? Fold::Greatest : Fold::Least, holderOf(node)};
}

/// The accumulation that the node is an operand of.
Accumulation accumulationOf(const Editor& editor, const clang::Expr* node) {
    const auto* test = dyn_cast_or_null<clang::BinaryOperator>(editor.code.user(node));
    if (test != nullptr && test->isRelationalOp()) {
        return selectionBy(editor, test, node);
    }
    const clang::VarDecl* own = holderOf(node);
    const auto* address = dyn_cast_or_null<clang::UnaryOperator>(editor.code.user(node));
    const clang::Stmt* top = node;
    if (address != nullptr && address->getOpcode() == clang::UO_AddrOf) {
        top = address;
    }
    Fold fold = foldAbove(editor, top);
    bool isFactorOfTerm = false;
    while (fold != Fold::None) {
        const clang::Stmt* operand = top;
        top = editor.code.user(top);
        const clang::Expr* place = changedPlace(top);
        const clang::VarDecl* target = place == nullptr ? nullptr : holderOf(place->IgnoreParens());
        if (calleeName(top).starts_with("atom")) {
            return {fold, isOperandAt(cast<clang::CallExpr>(top)->getArg(0), operand) ? own : nullptr};
        }
        const auto* store = dyn_cast_or_null<clang::BinaryOperator>(editor.code.user(top));
        if (place == nullptr && store != nullptr && store->getOpcode() == clang::BO_Assign) {
            target = holderOf(store->getLHS());
            place = mentions(top, target) ? store->getLHS() : nullptr;
        }
        // A product is the term of a sum in `fma(a, b, sum)` too.
        const bool isFused = fold == Fold::Product && isa<clang::CallExpr>(top);
        const Fold next = foldAbove(editor, top);
        if (isFused || (place == nullptr && fold == Fold::Product && next == Fold::Sum)) {
            fold = Fold::Sum;
            isFactorOfTerm = true;
        }
        if (place != nullptr) {
            // No start is neutral to `hash = hash * 31 + c`.
            return {isFactorOfTerm && target == own ? Fold::None : fold, target};
        }
        fold = next == fold ? fold : Fold::None;
    }
    return {};
}

/// With the subscripts, members and lanes that follow the name.
const clang::Expr* wholePlace(const Editor& editor, const clang::Expr* name) {
    const auto* user = dyn_cast_or_null<clang::Expr>(editor.code.user(name));
    const auto* subscript = dyn_cast_or_null<clang::ArraySubscriptExpr>(user);
    const clang::Expr* inner =
        subscript != nullptr ? subscript->getBase() : (user == nullptr ? nullptr : enclosingPlace(user));
    return inner != nullptr && isOperandAt(inner, name) ? wholePlace(editor, user) : name;
}

std::optional<std::string> spell(const Editor& editor, Fold fold, clang::QualType type) {
    if (fold == Fold::Sum || fold == Fold::Product || fold == Fold::All) {
        return fold == Fold::Sum ? "0" : "1";
    }
    const clang::ASTContext& context = editor.tree.context();
    const auto element = elementTypeOf(context, context.getBaseElementType(type));
    if (fold == Fold::None || !element) {
        return fold == Fold::Mask && type->isBooleanType() ? std::optional("true") : std::nullopt;
    }
    if (isFloating(element->scalar)) {
        return fold == Fold::Least ? "INFINITY" : "-INFINITY";
    }
    std::string name = llvm::StringRef(element->name()).rtrim("0123456789").upper();
    name = fix::replaceAll(name, "SHORT", "SHRT");
    const bool isUnsigned = name.starts_with('U');
    if (fold == Fold::Greatest) {
        return isUnsigned ? "0" : name + "_MIN";
    }
    return fold == Fold::Mask && !isUnsigned ? "-1" : name + "_MAX";
}

}  // namespace

std::optional<NeutralValue> neutralValueOf(const Editor& editor, const clang::VarDecl* variable) {
    std::vector<Accumulation> reads;
    std::vector<unsigned> workLines;
    for (const clang::Stmt* node : editor.code.nodes()) {
        if (!isa<clang::DeclRefExpr>(node) || namedVariable(cast<clang::Expr>(node)) != variable) {
            continue;
        }
        const clang::Expr* place = wholePlace(editor, cast<clang::Expr>(node));
        const auto* store = dyn_cast_or_null<clang::BinaryOperator>(editor.code.user(place));
        const bool isSet =
            store != nullptr && store->getOpcode() == clang::BO_Assign && isOperandAt(store->getLHS(), place);
        if (!isSet) {
            reads.push_back(accumulationOf(editor, place));
        }
        if (isSet || reads.back().target == variable) {
            workLines.push_back(editor.tree.locate(node->getBeginLoc()).line);
        }
    }
    if (reads.empty()) {
        return std::nullopt;
    }
    // Later reads of an accumulator see its result, and no longer its start.
    const Accumulation first = reads.front();
    const bool isAgreed = first.target == variable ||
                          std::cmp_equal(std::ranges::count(reads, first.fold, &Accumulation::fold), reads.size());
    const auto text = isAgreed ? spell(editor, first.fold, variable->getType()) : std::nullopt;
    if (!text || (workLines.empty() && !variable->hasInit())) {
        return std::nullopt;
    }
    return NeutralValue{*text, std::move(workLines)};
}

std::optional<std::string> neutralValueAt(const Editor& editor, const clang::Expr* value) {
    const clang::Stmt* user = editor.code.user(value);
    const auto* store = dyn_cast_or_null<clang::BinaryOperator>(user);
    const clang::VarDecl* holder =
        store != nullptr && store->getOpcode() == clang::BO_Assign ? holderOf(store->getLHS()) : nullptr;
    for (const clang::VarDecl* variable : declaredVariables(user)) {
        holder = variable->hasInit() && isOperandAt(variable->getInit(), value) ? variable : holder;
    }
    if (holder == nullptr) {
        return spell(editor, accumulationOf(editor, value).fold, value->getType());
    }
    const auto neutral = neutralValueOf(editor, holder);
    return neutral ? std::optional(neutral->text) : std::nullopt;
}

}  // namespace clcheck::edits
