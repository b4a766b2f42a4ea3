#include "compiler/edits/editor.hpp"

#include <algorithm>

#include "compiler/analysis/builtins.hpp"

namespace clcheck::edits {
namespace {

std::vector<fix::TextEdit> editsIn(const std::vector<Change>& changes, const std::string& file) {
    std::vector<fix::TextEdit> edits;
    for (const Change& change : changes) {
        if (file.empty() || change.where->file == file) {
            edits.push_back(
                {change.where->file, change.where->begin, change.where->end - change.where->begin, change.text});
        }
    }
    return edits;
}

/// A barrier must not come to stand in one arm of a switch.
bool meetsGroup(const clang::Stmt* code) {
    return anyNode(code, [](const clang::Stmt* node) {
        const Builtin builtin = builtinOf(node);
        return builtin.team != Team::None || builtin.kind == BuiltinKind::Collective ||
               (calledDefinition(node) != nullptr && meetsGroup(calledDefinition(node)->getBody()));
    });
}

/// Whether an operand that binds more tightly than its operator is so easily misread that compilers warn of it.
bool isMisread(int inner, int outer) {
    const bool isShift = outer == Adding - 1;
    const bool isBitwise = outer > Both && outer < Comparing;
    return (isShift && inner == Adding) || (isBitwise && inner > outer && inner <= Adding && inner != Adding - 1) ||
           (outer == Either && inner == Both);
}

}  // namespace

std::string quoteCode(std::string_view code) {
    constexpr std::size_t longest = 70;
    std::string line;
    for (const char letter : code) {
        const bool isSpace = std::isspace(static_cast<unsigned char>(letter)) != 0;
        if (!isSpace || (!line.empty() && line.back() != ' ')) {
            line += isSpace ? ' ' : letter;
        }
    }
    const bool isCut = line.size() > longest && line.find(fix::openNumber) == std::string::npos;
    return "`" + (isCut ? line.substr(0, longest / 2) + " ... " + line.substr(line.size() - longest / 3) : line) + "`";
}

std::string Editor::operand(const clang::Expr* node, int precedence) const {
    return precedenceOf(node) < precedence ? "(" + text.of(node) + ")" : text.of(node);
}

Change Editor::replace(const clang::Stmt* node, const std::string& by, int precedence) const {
    const MaybeExtent where = text.extent(node);
    const bool joinsSigns =
        where && where->begin > 0 && by.starts_with('-') && text.files().at(where->file)[where->begin - 1] == '-';
    const auto* above = dyn_cast_or_null<clang::BinaryOperator>(code.parent(node));
    const bool isUnclear = above != nullptr && isMisread(precedence, precedenceOf(above));
    return {where, precedence < code.precedenceAt(node) || joinsSigns || isUnclear ? "(" + by + ")" : by, node,
            Reach::Node};
}

Change Editor::replace(const clang::Stmt* node, const clang::Expr* by) const {
    by = by->IgnoreParenImpCasts();
    return replace(node, text.of(by), precedenceOf(by));
}

Change Editor::replaceToken(const clang::Stmt* node, clang::SourceLocation token, std::string by, Reach reach) const {
    return {text.spells(token) ? text.extent(clang::SourceRange(token)) : std::nullopt, std::move(by), node, reach};
}

Change Editor::wrap(const clang::Expr* node, const std::string& pattern, int precedence) const {
    const int needed = isMisread(precedenceOf(node), precedence) ? Prefix : precedence;
    const std::string inner = operand(node, precedence == Primary ? Assigning : needed);
    Change change = replace(node, fix::replaceAll(pattern, "@", inner), precedence);
    change.wrapper = fix::replaceAll(pattern, "@", fix::originalValue);
    return change;
}

std::string Editor::typeName(clang::QualType type) const {
    const auto element = elementTypeOf(tree.context(), type);
    return element ? element->name() : (type->isBooleanType() ? "bool" : "");
}

std::optional<fix::Site> Editor::siteAt(const clang::Stmt* node) const {
    const auto* expression = dyn_cast<clang::Expr>(node);
    const MaybeExtent where = text.extent(node);
    if (expression == nullptr || !where || isa<clang::InitListExpr>(node) || meetsGroup(node) ||
        text.of(where).find('#') != std::string::npos) {
        return std::nullopt;
    }
    fix::Site site{where->file, where->begin, where->end};
    if (code.isDiscarded(node)) {
        return site;
    }
    if (!code.isValue(expression)) {
        return std::nullopt;
    }
    const clang::QualType wanted = code.converted(expression)->getType();
    const bool isSubscripted = isa<clang::ArraySubscriptExpr>(code.user(node));
    if (wanted->isPointerType() && !wanted->isFunctionPointerType() && !isSubscripted) {
        site.type = site.ownType = wanted.getCanonicalType().getUnqualifiedType().getAsString();
        return site;
    }
    site.ownType = typeName(expression->getType());
    const bool isSpread = wanted->isVectorType() && !expression->getType()->isVectorType();
    site.type = isSpread ? site.ownType : typeName(wanted);
    if (code.isCondition(node) || isSubscripted) {
        site.type = isSubscripted ? "long" : "bool";
    }
    return site.type.empty() || site.ownType.empty() ? std::nullopt : std::optional(site);
}

std::optional<fix::Site> Editor::siteFor(const Change& change) const {
    if (change.reach == Reach::Program) {
        return std::nullopt;
    }
    for (const clang::Stmt* node = change.node; isa<clang::Expr>(node); node = code.parent(node)) {
        const clang::Stmt* above = code.parent(node);
        const bool goesOn = (change.reach == Reach::Operators && code.precedenceAt(node) > Assigning) ||
                            (change.reach == Reach::Statement && isa<clang::Expr>(above));
        if (auto site = goesOn ? std::nullopt : siteAt(node)) {
            return site;
        }
    }
    return std::nullopt;
}

std::vector<fix::Choice> Editor::choicesFor(const std::vector<Change>& changes) const {
    std::vector<fix::Choice> choices;
    for (const Change& change : changes) {
        const auto site = change.where ? siteFor(change) : std::nullopt;
        if (!site) {
            return {};
        }
        const Extent whole{site->file, site->begin, site->end};
        if (!change.wrapper.empty() && whole == change.where && !site->type.empty()) {
            choices.push_back({*site, change.wrapper, true});
        } else if (std::ranges::count(choices, *site, &fix::Choice::site) == 0) {
            choices.push_back({*site, fix::withEdits(text.of(whole), editsIn(changes, site->file), site->begin)});
        }
    }
    return choices;
}

/// A mistake has no diff beside it, and a line often has the same name or number twice.
const clang::Stmt* Editor::shownFor(const clang::Stmt* node) const {
    constexpr std::size_t longest = 50;
    const bool isToken = isa<clang::DeclRefExpr, clang::IntegerLiteral, clang::FloatingLiteral>(node);
    const clang::Stmt* above =
        request.wanted == fix::Wanted::Mutants && isToken && code.has(node) ? code.parent(node) : nullptr;
    return isa_and_nonnull<clang::Expr>(above) && text.extent(above) && text.of(above).size() <= longest ? above : node;
}

std::string Editor::describe(const std::vector<Change>& changes) const {
    std::string message;
    for (const Change& change : changes) {
        const MaybeExtent whole = change.node == nullptr ? std::nullopt : text.extent(shownFor(change.node));
        const Extent shown = whole && whole->holds(*change.where) ? *whole : *change.where;
        const std::string part = fmt::format(
            "{} for {}", quoteCode(fix::withEdits(text.of(shown), editsIn(changes, shown.file), shown.begin)),
            quoteCode(text.of(shown)));
        if (message.find(part) == std::string::npos) {
            message += (message.empty() ? "write " : ", and ") + part;
        }
    }
    return message;
}

Candidate& Editor::add(const std::vector<Change>& changes, int cost, std::string message) {
    const auto isLost = [](const Change& change) {
        return !change.where || change.text.find(unwritable) != std::string::npos;
    };
    if (std::ranges::any_of(changes, isLost) ||
        std::ranges::all_of(changes, [&](const Change& change) { return change.text == text.of(change.where); })) {
        return dropped_;
    }
    Candidate candidate{.edits = editsIn(changes, {}),
                        .message = message.empty() ? describe(changes) : std::move(message),
                        .line = text.lineOf(changes.front().where->file, changes.front().where->begin),
                        .cost = cost,
                        .choices = choicesFor(changes)};
    return candidates_.emplace_back(std::move(candidate));
}

Candidate& Editor::addRemedy(const std::vector<Change>& changes, int cost, std::string message, Basis basis) {
    Candidate& candidate = add(changes, cost, std::move(message));
    candidate.basis = basis;
    return candidate;
}

int Editor::costGiven(int usual, std::initializer_list<std::string_view> explanations) const {
    const bool isSuggested = std::ranges::find_first_of(explanations, request.explanations) != explanations.end();
    return isSuggested ? 6 + usual / 4 : usual;
}

void Editor::leaveOpen(Candidate& candidate, clang::QualType type, double neutral) const {
    const auto element = elementTypeOf(tree.context(), type);
    const Scalar scalar = element ? element->scalar : Scalar::Int;
    const auto real = scalar == Scalar::Double ? fix::NumberKind::Double : fix::NumberKind::Float;
    candidate.numberKind = isFloating(scalar) ? real : fix::NumberKind::Integer;
    candidate.number = neutral;
}

}  // namespace clcheck::edits
