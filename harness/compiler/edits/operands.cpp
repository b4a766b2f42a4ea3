// Another variable, member or constant.

#include <algorithm>

#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

/// Whether a typing mistake could put one for the other, and the kernel would still build.
bool areAlike(const Editor& editor, clang::QualType first, clang::QualType second) {
    const auto target = [](clang::QualType type) {
        return type->isArrayType() ? type->getAsArrayTypeUnsafe()->getElementType() : type->getPointeeType();
    };
    if (!target(first).isNull() && !target(second).isNull()) {
        return areAlike(editor, target(first), target(second));
    }
    if (first->isIntegerType() && second->isIntegerType()) {
        return true;
    }
    return editor.tree.context().hasSameUnqualifiedType(first, second);
}

std::optional<double> literalValue(const clang::Expr* node) {
    if (const auto* whole = dyn_cast<clang::IntegerLiteral>(node)) {
        return whole->getValue().roundToDouble();
    }
    const auto* real = dyn_cast<clang::FloatingLiteral>(node);
    return real == nullptr ? std::nullopt : std::optional(real->getValueAsApproximateDouble());
}

/// `x0` is more easily put for `y0` than for `width`.
int unlikeness(llvm::StringRef first, llvm::StringRef second) {
    return first.edit_distance(second) <= 1 ? 0 : 2;
}

/// The variables that people mix up with one: those of its type and sort that are named alike, or declared next to it.
std::vector<const clang::VarDecl*> peersOf(const Editor& editor, const clang::Expr* node, const clang::VarDecl* own) {
    std::vector<const clang::VarDecl*> peers = editor.code.variablesAt(node);
    std::erase_if(peers, [&](const clang::VarDecl* other) {
        return other == own || other->getKind() != own->getKind() ||
               !editor.tree.context().hasSameUnqualifiedType(own->getType(), other->getType());
    });
    const auto offsetOf = [&](const clang::VarDecl* variable) {
        return static_cast<long>(editor.tree.span(variable->getLocation()).begin);
    };
    std::ranges::stable_sort(peers, {}, [&](const clang::VarDecl* other) {
        const bool isAlike = unlikeness(own->getName(), other->getName()) == 0 ||
                             own->getName().take_front(3) == other->getName().take_front(3);
        return std::pair(!isAlike, std::abs(offsetOf(other) - offsetOf(own)));
    });
    // A case in which any two of a kernel's sizes are equal should show as weak.
    const bool isSize = isa<clang::ParmVarDecl>(own) && own->getType()->isIntegerType();
    peers.resize(std::min<std::size_t>(peers.size(), isSize ? 3 : 1));
    return peers;
}

void editName(Editor& editor, const clang::Expr* node, const clang::VarDecl* own) {
    const bool isValue = editor.code.isValue(node);
    const bool isWanted = isValue && own->getType()->isIntegerType() && isReal(editor.code.converted(node));
    const auto peers = peersOf(editor, node, own);
    for (const clang::VarDecl* other : editor.code.variablesAt(node)) {
        const bool fits =
            areAlike(editor, own->getType(), other->getType()) || (isWanted && other->getType()->isRealFloatingType());
        if (other != own && fits && (isValue || !other->getType().isConstQualified())) {
            // A variable that nothing uses was probably meant to be used somewhere.
            const int cost = other->isReferenced() ? 11 + unlikeness(own->getName(), other->getName()) : 9;
            editor.add(editor.replace(node, other->getNameAsString()), cost).mutantSort =
                mutantIf(std::ranges::count(peers, other) > 0, MutantSort::Variable);
        }
    }
    if (isValue && own->getType()->isRealType()) {
        for (const char* constant : {"0", "1"}) {
            editor.add(editor.replace(node, constant + std::string(isReal(node) ? ".0f" : "")), 22);
        }
    }
    if (isValue && own->getType()->isIntegerType() && own->hasInit() && own->isLocalVarDecl()) {
        editor.leaveOpen(editor.add(editor.replace(node, std::string(fix::openNumber)), 44), own->getType(), 0);
    }
}

void editConstant(Editor& editor, const clang::Expr* node, double value) {
    if (editor.text.spells(node->getExprLoc())) {
        const bool mayBeReal = isInteger(node) && isReal(editor.code.converted(node));
        const clang::QualType type = mayBeReal ? editor.code.converted(node)->getType() : node->getType();
        Candidate& other = editor.add(editor.replace(node, std::string(fix::openNumber)), 11);
        other.mutantSort = MutantSort::Constant;
        editor.leaveOpen(other, node->getType(), value);
        if (mayBeReal) {
            editor.leaveOpen(editor.add(editor.replace(node, std::string(fix::openNumber)), 18), type, value);
        }
    }
    const clang::Stmt* above = editor.code.parent(node);
    if (isa<clang::DeclStmt>(above) || changedPlace(above) != nullptr) {
        const std::vector<const char*> extremes = isReal(editor.code.converted(node))
                                                      ? std::vector{"-INFINITY", "INFINITY"}
                                                      : std::vector{"INT_MIN", "INT_MAX"};
        for (const char* extreme : extremes) {
            editor.add(editor.replace(node, extreme, Prefix), 15);
        }
    }
    for (const clang::VarDecl* other : editor.code.variablesAt(node)) {
        const bool fits = other->getType()->isIntegerType() ||
                          (other->getType()->isRealFloatingType() && isReal(editor.code.converted(node)));
        if (fits) {
            editor.add(editor.replace(node, other->getNameAsString()), other->isReferenced() ? 15 : 9);
        }
        // A fitted constant would hold for only one value of a parameter that was forgotten.
        if (fits && !other->isReferenced() && isa<clang::ParmVarDecl>(other)) {
            const std::string multiple = fmt::format("{} * {}", other->getNameAsString(), fix::openNumber);
            editor.leaveOpen(editor.add(editor.replace(node, multiple, Multiplying), 20),
                             editor.code.converted(node)->getType(), 1);
        }
    }
    if (isInteger(node) && value > 1) {
        for (const char* query : {"(int)get_local_size(0)", "(int)get_global_size(0)"}) {
            editor.add(editor.replace(node, query, Prefix), 30);
        }
    }
}

void editLanes(Editor& editor, const clang::ExtVectorElementExpr* swizzle) {
    const std::string own = swizzle->getAccessor().getName().str();
    const auto* vector = swizzle->getBase()->getType()->getAs<clang::VectorType>();
    const auto offer = [&](const std::string& other, bool isMutant) {
        editor
            .add(editor.replaceToken(swizzle, swizzle->getAccessorLoc(), other, Reach::Node),
                 editor.costGiven(11, {"channels-swapped"}))
            .mutantSort = mutantIf(isMutant, MutantSort::Variable);
    };
    const std::map<std::string, std::string> halves{{"lo", "hi"}, {"hi", "lo"}, {"even", "odd"}, {"odd", "even"}};
    if (halves.contains(own)) {
        offer(halves.at(own), true);
        return;
    }
    const std::size_t first = own.starts_with('s') ? 1 : 0;
    const std::string lanes = first == 1 ? "0123456789abcdef" : "xyzw";
    for (std::size_t at = first; vector != nullptr && at < own.size(); ++at) {
        for (const char lane : lanes.substr(0, vector->getNumElements())) {
            std::string other = own;
            other[at] = lane;
            offer(other,
                  at + 1 == own.size() && (lanes.find(lane) + 1) % vector->getNumElements() == lanes.find(own[at]));
        }
        for (std::size_t later = at + 1; later < own.size(); ++later) {
            std::string other = own;
            std::swap(other[at], other[later]);
            offer(other, false);
        }
    }
}

/// One name for another all through an expression, and the two exchanged.
void renameThroughout(Editor& editor, const clang::Expr* whole) {
    std::vector<const clang::VarDecl*> order;
    std::map<const clang::VarDecl*, std::vector<const clang::Stmt*>> uses;
    forEachNode(whole, [&](const clang::Stmt* node) {
        const auto* variable = isa<clang::DeclRefExpr>(node) ? namedVariable(cast<clang::Expr>(node)) : nullptr;
        if (variable != nullptr && editor.code.has(node)) {
            order.insert(order.end(), uses.contains(variable) ? 0 : 1, variable);
            uses[variable].push_back(node);
        }
    });
    const auto rename = [&](std::vector<Change> changes, const clang::VarDecl* from, const clang::VarDecl* to) {
        for (const clang::Stmt* use : uses[from]) {
            changes.push_back(editor.replace(use, to->getNameAsString()));
        }
        return changes;
    };
    for (auto own = order.begin(); own != order.end(); ++own) {
        for (const clang::VarDecl* other : editor.code.variablesAt(whole)) {
            if (other == *own || !areAlike(editor, (*own)->getType(), other->getType())) {
                continue;
            }
            const int cost = 16 + 2 * unlikeness((*own)->getName(), other->getName());
            if (uses[*own].size() > 1) {
                editor.add(rename({}, *own, other), cost + 2);
            }
            if (std::find(own, order.end(), other) != order.end()) {
                editor.add(rename(rename({}, *own, other), other, *own), cost);
            }
        }
    }
}

/// A table in constant memory cannot change while the kernel runs, so each load from it is switched instead.
void editTable(Editor& editor, const clang::VarDecl* table) {
    std::vector<const clang::Expr*> loads;
    for (const clang::Stmt* node : editor.code.nodes()) {
        const auto* place = dyn_cast<clang::Expr>(node);
        if (place != nullptr && place->getType()->isRealType() && rootVariable(place) == table) {
            loads.push_back(place);
        }
    }
    std::size_t position = 0;
    const std::function<void(const clang::Expr*)> visit = [&](const clang::Expr* entry) {
        if (const auto* list = dyn_cast<clang::InitListExpr>(entry)) {
            std::ranges::for_each(list->inits(), visit);
            return;
        }
        clang::Expr::EvalResult value;
        const std::string pattern = fmt::format("(__constant char*)&(@) - (__constant char*)&{} == {} ? {} : @",
                                                table->getNameAsString(), position, fix::openNumber);
        position += sizeOf(editor.tree.context(), entry->getType());
        if (!entry->getType()->isRealType() || isa<clang::ImplicitValueInitExpr>(entry) ||
            !entry->EvaluateAsRValue(value, editor.tree.context())) {
            return;
        }
        std::vector<Change> atLoads;
        atLoads.reserve(loads.size());
        for (const clang::Expr* load : loads) {
            atLoads.push_back(editor.replace(load, fix::replaceAll(pattern, "@", editor.text.of(load)), Choosing));
        }
        Candidate& candidate = editor.add({editor.text.extent(entry), std::string(fix::openNumber)}, 12);
        candidate.choices = editor.choicesFor(atLoads);
        candidate.mutantSort = MutantSort::Constant;
        llvm::APFloat real = value.Val.isFloat() ? value.Val.getFloat() : llvm::APFloat(0.0);
        editor.leaveOpen(candidate, entry->getType(),
                         value.Val.isInt() ? value.Val.getInt().roundToDouble(true) : real.convertToDouble());
    };
    constexpr std::uint64_t largestTable = 1024;
    if (!loads.empty() && sizeOf(editor.tree.context(), table->getType()) <= largestTable) {
        visit(table->getInit());
    }
}

bool isFirstUse(const Editor& editor, const clang::Stmt* node, const clang::VarDecl* variable) {
    return node == *std::ranges::find_if(editor.code.nodes(), [&](const clang::Stmt* other) {
               return isa<clang::DeclRefExpr>(other) && namedVariable(cast<clang::Expr>(other)) == variable;
           });
}

}  // namespace

void proposeOperands(Editor& editor, const clang::Expr* node) {
    if (const auto* variable = isa<clang::DeclRefExpr>(node) ? namedVariable(node) : nullptr) {
        editName(editor, node, variable);
        if (spaceOf(variable->getType()) == AddressSpace::Constant && variable->hasInit() &&
            isFirstUse(editor, node, variable)) {
            editTable(editor, variable);
        }
    } else if (const auto value = literalValue(node)) {
        editConstant(editor, node, *value);
    } else if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(node)) {
        editLanes(editor, swizzle);
    } else if (const auto* member = dyn_cast<clang::MemberExpr>(node)) {
        const auto* own = cast<clang::FieldDecl>(member->getMemberDecl());
        for (const clang::FieldDecl* other : own->getParent()->fields()) {
            const bool isNext = other->getFieldIndex() + 1 == own->getFieldIndex() ||
                                other->getFieldIndex() == own->getFieldIndex() + 1;
            if (areAlike(editor, member->getType(), other->getType())) {
                editor.add(editor.replaceToken(node, member->getMemberLoc(), other->getNameAsString(), Reach::Node), 11)
                    .mutantSort = mutantIf(isNext, MutantSort::Variable);
            }
        }
    }
    if (!isa<clang::Expr>(editor.code.parent(node)) || isa<clang::ArraySubscriptExpr>(editor.code.parent(node))) {
        renameThroughout(editor, node);
    }
}

}  // namespace clcheck::edits
