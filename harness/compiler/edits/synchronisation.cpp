// Barriers, atomics and address spaces for a race, and barriers that the whole group reaches.

#include <algorithm>

#include "compiler/analysis/builtins.hpp"
#include "compiler/edits/case_values.hpp"
#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

bool isBarrier(const clang::Stmt* node) {
    return builtinOf(node).kind == BuiltinKind::Barrier;
}

/// The variable that an lvalue lies in, or is reached through.
const clang::VarDecl* objectOf(const clang::Expr* place) {
    const auto* element = dyn_cast<clang::ArraySubscriptExpr>(place->IgnoreParenImpCasts());
    return element != nullptr ? objectOf(element->getBase()) : namedVariable(place);
}

/// The statements around a node that the whole group may reach: those of blocks with no `if` above them.
std::vector<const clang::Stmt*> unconditionalPath(const Editor& editor, const clang::Stmt* node) {
    std::vector<const clang::Stmt*> path;
    for (; editor.code.parent(node) != nullptr; node = editor.code.parent(node)) {
        if (isa<clang::IfStmt>(node)) {
            path.clear();
        }
        if (isa<clang::CompoundStmt>(editor.code.parent(node))) {
            path.insert(path.begin(), node);
        }
    }
    return path;
}

void placeBarriers(Editor& editor, const clang::Stmt* first, const clang::Stmt* second, const std::string& object,
                   bool isLocal) {
    const std::string barrier = fmt::format("barrier(CLK_{}_MEM_FENCE);", isLocal ? "LOCAL" : "GLOBAL");
    const std::string message = fmt::format("wait for the group between its accesses to `{}`", object);
    const auto before = [&](const clang::Stmt* statement) {
        return Change{startOf(editor.text.extent(statement)), barrier + editor.text.lineBreakAt(statement)};
    };
    const auto after = [&](const clang::Stmt* statement) {
        const auto* last = cast<clang::CompoundStmt>(editor.code.parent(statement))->body_back();
        return Change{endOf(editor.text.statement(last)), editor.text.lineBreakAt(last) + barrier};
    };
    const auto early = unconditionalPath(editor, first);
    const auto late = unconditionalPath(editor, second);
    const auto parting = std::ranges::mismatch(early, late).in2;
    // Within a loop, a barrier at its end parts one round from the next.
    const bool sharesLoop = !late.empty() && parting != late.begin() && (parting != late.end() || late.size() > 1);
    const bool isParted =
        parting != late.end() && std::ranges::any_of(editor.code.nodes(), [&](const auto* node) {
            const unsigned at = editor.tree.span(node).begin;
            return isBarrier(node) && editor.tree.span(first).begin < at && at < editor.tree.span(second).begin;
        });
    if (parting != late.end()) {
        editor.addRemedy({before(*parting)}, isParted ? 16 : 10, message);
    }
    if (sharesLoop) {
        const clang::Stmt* inLoop = parting == late.end() ? late.back() : *parting;
        editor.addRemedy({after(inLoop)}, 11, message);
        editor.addRemedy({before(inLoop)}, 12, message);
        editor.addRemedy({before(inLoop), after(inLoop)}, 18, message);
    } else if (parting != late.end() && *parting != late.back()) {
        editor.addRemedy({before(late.back())}, 9, message);
    }
}

void makeAtomic(Editor& editor, const clang::Stmt* node, const clang::Expr* place, int cost) {
    static const std::map<std::string, std::string> functions{{"+=", "add"}, {"-=", "sub"}, {"|=", "or"}, {"&=", "and"},
                                                              {"^=", "xor"}, {"++", "inc"}, {"--", "dec"}};
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    const std::string sign =
        binary != nullptr ? binary->getOpcodeStr().str()
                          : clang::UnaryOperator::getOpcodeStr(cast<clang::UnaryOperator>(node)->getOpcode()).str();
    std::string function = functions.contains(sign) ? functions.at(sign) : "";
    const clang::Expr* amount = binary == nullptr ? nullptr : binary->getRHS()->IgnoreParenImpCasts();
    if (const std::string callee = calleeName(amount); sign == "=" && (callee == "min" || callee == "max")) {
        const auto* call = cast<clang::CallExpr>(amount);
        function = callee;
        amount = call->getArg(editor.text.of(call->getArg(0)) == editor.text.of(place) ? 1 : 0);
    }
    if (!function.empty() && editor.typeName(place->getType()).ends_with("int")) {
        const std::string call = fmt::format("atomic_{}(&{}{})", function, editor.text.of(place),
                                             amount == nullptr ? "" : ", " + editor.text.of(amount));
        editor.addRemedy({{editor.text.extent(node), call}}, cost,
                         fmt::format("update {} atomically", quoteCode(editor.text.of(place))));
    }
}

void makePrivate(Editor& editor, const clang::VarDecl* variable, int cost) {
    const MaybeExtent whole = editor.text.extent(variable->getSourceRange());
    const std::string text = editor.text.of(whole);
    for (const std::string keyword : {"__local ", "local "}) {
        if (text.starts_with(keyword)) {
            editor.addRemedy({{Extent{whole->file, whole->begin, whole->begin + keyword.size()}, ""}}, cost,
                             fmt::format("give each work-item its own `{}`", variable->getNameAsString()));
        }
    }
}

void fixRace(Editor& editor, const fix::Symptom& race) {
    const unsigned other = race.otherLine == 0 ? race.location.line : race.otherLine;
    std::vector<const clang::Expr*> accesses;
    for (const clang::Stmt* node : editor.code.nodes()) {
        const Location where = editor.tree.locate(node->getBeginLoc());
        const auto* place = changedPlace(node) != nullptr ? changedPlace(node) : dyn_cast<clang::DeclRefExpr>(node);
        const clang::VarDecl* object = place == nullptr ? nullptr : objectOf(place);
        if (object == nullptr || object->getName() != race.object || where.file != race.location.file ||
            (where.line != race.location.line && where.line != other)) {
            continue;
        }
        if (place == node) {
            accesses.push_back(place);
            continue;
        }
        const auto* element = dyn_cast<clang::ArraySubscriptExpr>(place);
        const bool isOnePlace = element == nullptr || element->getIdx()->isEvaluatable(editor.tree.context());
        const bool readsOthers = !isOnePlace && anyNode(node, [&](const clang::Stmt* part) {
            return isa<clang::ArraySubscriptExpr>(part) && objectOf(cast<clang::Expr>(part)) == object &&
                   editor.text.of(part) != editor.text.of(place);
        });
        makeAtomic(editor, node, place, other == race.location.line && !readsOthers ? 8 : 24);
        if (object->isLocalVarDecl()) {
            makePrivate(editor, object, isOnePlace ? 8 : 25);
        }
    }
    if (accesses.empty() || race.rule == Rule::RaceAcrossGroups) {
        return;
    }
    const clang::QualType type = objectOf(accesses.front())->getType();
    const bool isLocal = spaceOf(type->isPointerType() ? type->getPointeeType() : type) == AddressSpace::Local;
    placeBarriers(editor, accesses.front(), accesses.back(), race.object, isLocal);
    // String literals without line breaks put a whole kernel on the race's line.
    const bool sharesLine = other == race.location.line &&
                            unconditionalPath(editor, accesses.front()) != unconditionalPath(editor, accesses.back());
    for (std::size_t next = 1; sharesLine && accesses.size() > 2 && next < accesses.size(); ++next) {
        placeBarriers(editor, accesses[next - 1], accesses[next], race.object, isLocal);
    }
    std::vector<Change> fences;
    const std::string flag = isLocal ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
    for (const clang::Stmt* node : editor.code.nodes()) {
        const bool isFence = builtinOf(node).kind == BuiltinKind::Fence;
        if (editor.code.function(node) == editor.code.function(accesses.front()) &&
            (isFence || (isBarrier(node) && editor.text.of(node).find(flag) == std::string::npos))) {
            const std::string own = editor.text.of(cast<clang::CallExpr>(node)->getArg(0));
            fences.push_back({editor.text.extent(node),
                              fmt::format("barrier({})", own == flag ? flag : fmt::format("{} | {}", own, flag))});
        }
    }
    editor.addRemedy(fences, 8, fmt::format("use a barrier that orders the accesses to `{}`", race.object));
}

/// Work-items that returned early stay for the barriers, and keep off global memory instead.
void keepForBarriers(Editor& editor, const clang::IfStmt* exit) {
    const std::string goesOn = "!" + editor.operand(exit->getCond(), Prefix);
    std::vector<Change> stores{{editor.text.withOwnLines(editor.text.statement(exit)), ""}};
    std::vector<Change> loads;
    for (const clang::Stmt* node : editor.code.nodes()) {
        const auto* element = dyn_cast<clang::ArraySubscriptExpr>(node);
        if (element == nullptr || spaceOf(element->getType()) != AddressSpace::Global ||
            editor.code.function(node) != editor.code.function(exit) ||
            editor.tree.span(node).begin < editor.tree.span(exit).end) {
            continue;
        }
        if (editor.code.isValue(element)) {
            loads.push_back(editor.replace(
                node, fmt::format("{} ? 0 : {}", editor.operand(exit->getCond(), Either), editor.text.of(node)),
                Choosing));
        } else if (editor.code.isDiscarded(editor.code.parent(node))) {
            stores.push_back({startOf(editor.text.extent(editor.code.parent(node))), "if (" + goesOn + ") "});
        }
    }
    const std::string message = "keep all work-items for the barriers, and guard their accesses instead";
    editor.addRemedy({stores.front()}, 12, "keep all work-items for the barriers");
    editor.addRemedy(stores, 11, message);
    stores.insert(stores.end(), loads.begin(), loads.end());
    editor.addRemedy(stores, 10, message);
}

void fixDivergence(Editor& editor, const clang::Stmt* barrier) {
    for (const clang::Stmt* node = barrier; node != nullptr; node = editor.code.parent(node)) {
        if ((isa<clang::IfStmt>(node) || asLoop(node)) && editor.code.statement(node) == node) {
            const Change removal{editor.text.withOwnLines(editor.text.statement(barrier)), ""};
            const std::string call = editor.text.of(barrier) + ";";
            const std::string next = editor.text.lineBreakAt(node);
            const std::string message = "move the barrier to where the whole group reaches it";
            const int cost = isa<clang::IfStmt>(node) ? 10 : 16;
            editor.addRemedy({removal, {endOf(editor.text.statement(node)), next + call}}, cost, message);
            editor.addRemedy({removal, {startOf(editor.text.extent(node)), call + next}}, cost + 1, message);
            break;
        }
    }
    for (const clang::Stmt* node : editor.code.function(barrier)->getBody()->children()) {
        const auto* exit = dyn_cast<clang::IfStmt>(node);
        if (exit != nullptr && exit->getElse() == nullptr &&
            editor.tree.span(node).end < editor.tree.span(barrier).begin &&
            anyNode(exit, [](const clang::Stmt* part) { return isa<clang::ReturnStmt>(part); })) {
            keepForBarriers(editor, exit);
        }
    }
}

}  // namespace

void proposeSynchronisation(Editor& editor) {
    for (const fix::Symptom& symptom : editor.request.symptoms) {
        if (symptom.kind() == Kind::Race) {
            fixRace(editor, symptom);
        }
    }
    for (const clang::Stmt* node : editor.code.nodes()) {
        if (isBarrier(node) && !symptomsAt(editor, node, {Kind::BarrierDivergence}).empty()) {
            fixDivergence(editor, node);
        }
    }
}

}  // namespace clcheck::edits
