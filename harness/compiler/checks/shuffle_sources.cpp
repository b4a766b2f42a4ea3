// A shuffle from a work-item that does not exist, or does not take part, gives an undefined value. Correct code makes
// such values and drops them, so each is followed through variables, arithmetic and helpers to where it is used.

#include <llvm/ADT/StringExtras.h>

#include "compiler/analysis/operand_effect.hpp"
#include "compiler/checks/checks.hpp"
#include "compiler/checks/shuffle_stores.hpp"
#include "compiler/checks/uninitialized/uses.hpp"
#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/runtime_text.hpp"

namespace clcheck {
namespace {

/// Each read of a mark goes into a temporary. These are cleared before the expression and combined after it, so that
/// the user's arithmetic stays whole and an arm that does not run adds nothing. See runtime/shuffles.cl for the marks.
class ShuffleSourceCheck : public Observer {
public:
    explicit ShuffleSourceCheck(Rewriter& owner) : Observer(owner), flow_(owner.code), stores_(owner, flow_) {}

    void onCollective(Collective& collective) override {
        if (!flow_.carries(collective.call)) {
            return;
        }
        const std::string& name = collective.builtin.name;
        std::string mark = exchangeMarks(collective);
        if (isShuffle(collective.builtin)) {
            const Site site{.rule = Rule::MissingWorkItem, .operation = name};
            const unsigned number = rewriter.addSite(site, collective.call);
            rewriter.addSite({.rule = site.rule, .severity = Severity::Warning, .operation = name}, collective.call);
            // Sums and scans shuffle up or down past the end on purpose, and branch on what they get.
            const bool isRelative = name.starts_with("sub_group") && (name.ends_with("_up") || name.ends_with("_down"));
            mark = fmt::format("clc_shuffle_mark({}, {}, {}, {})", number, isRelative, sourceOf(collective), mark);
        }
        for (unsigned index = valueCount(collective); index < collective.arguments.size(); ++index) {
            mark = joined(mark, doubted(passedMark(collective.call->getArg(index))));
        }
        collective.together.add(fieldOf(collective.call) + " = " + mark);
    }

    void onRead(Read& read) override { read.steps.add(stores_.beforeAccess(read.place, false)); }
    void onWrite(Write& write) override { write.steps.add(stores_.beforeAccess(write.place, true)); }
    void atKernelExit(Steps& steps) override { steps.add(stores_.atExit()); }

    void onValue(const clang::Expr* value, std::string& text) override {
        if (isLeaf(value) && !flow_.mayMissShuffledLanes(value)) {
            Steps steps;
            const clang::Decl* holder = ShuffleFlow::holderReadBy(value);
            text = isa<clang::CallExpr>(value) ? rewriter.hold(steps, value->getType(), text) : text;
            steps.add(temporaryFor(value) + " = " + (holder != nullptr ? fieldOf(holder) : fieldOf(value)));
            text = steps.then(text);
        }
        if (const clang::Expr* skippable = skippableAfter(value)) {
            masks_.erase(skippable);
            if (isSafeToEvaluate(rewriter.code, skippable)) {
                Steps steps;
                text = rewriter.hold(steps, value->getType(), text);
                masks_[skippable] = rewriter.hold(steps, "bool", "(" + rewriter.text.of(skippable) + ") != 0");
                text = steps.then(text);
            }
        }
        if (decidesOverCarrier(value)) {
            Steps steps;
            masks_[value] = rewriter.hold(steps, value->getType(), text);
            text = steps.then(masks_[value]);
        }
        const clang::Stmt* consumer = rewriter.code.parent(value);
        if (changedPlace(value) != nullptr) {
            followChange(value, text);
        } else if (flow_.carries(value) && !ShuffleFlow::computes(consumer) && !isAssigned(value)) {
            finish(value, value, stepForUse(value, markOf(value)), text);
        }
    }

    void beforeDeclaration(const clang::VarDecl* variable, Steps& steps) override {
        if (flow_.holds(variable) && !isa<clang::ParmVarDecl>(variable)) {
            steps.add(fieldOf(variable) + " = 0");
        }
    }

    void onUserCall(UserCall& call) override {
        const clang::FunctionDecl* callee = calledDefinition(call.call);
        call.steps.add(flow_.holds(callee) ? fieldOf(callee) + " = 0" : "");
        for (const clang::ParmVarDecl* parameter : callee->parameters()) {
            const auto passed = passedMarks_.find(call.call->getArg(parameter->getFunctionScopeIndex()));
            if (flow_.holds(parameter)) {
                call.steps.add(fieldOf(parameter) + " = " + (passed == passedMarks_.end() ? "0" : passed->second));
            }
        }
    }

    void setUp(KernelEntry& entry) override {
        for (const std::string& name : fields_) {
            entry.field("uint", name, "0");
        }
        stores_.setUp(entry);
    }

    void addRuntime(std::string& text) const override {
        text += fields_.empty() ? "" : embedded::shufflesRuntime;
        text += stores_.remembersAny() ? embedded::shuffleStoresRuntime : "";
    }

private:
    /// Intel's shuffles up and down take two values, and all others one.
    static unsigned valueCount(const Collective& collective) {
        return collective.builtin.name.starts_with("intel_") && collective.arguments.size() > 2 ? 2 : 1;
    }

    [[nodiscard]] std::string passedMark(const clang::Expr* argument) const {
        const auto passed = passedMarks_.find(argument);
        return passed == passedMarks_.end() ? "" : passed->second;
    }

    /// Sends the marks the way that the values go, with a call of the same family.
    std::string exchangeMarks(Collective& collective) {
        const bool isShuffled = isShuffle(collective.builtin);
        bool isNeeded = isShuffled && collective.isOn != "true";
        std::vector<std::string> arguments;
        for (unsigned index = 0; index < collective.arguments.size(); ++index) {
            const std::string mark = passedMark(collective.call->getArg(index));
            const bool isValue = index < valueCount(collective);
            isNeeded = isNeeded || (isValue && !mark.empty());
            arguments.push_back(isValue ? fmt::format("(uint)({} ? {} : {})", collective.isOn,
                                                      mark.empty() ? "0" : mark, isShuffled ? "CLC_MARK_IS_OFF" : "0")
                                        : collective.arguments[index].text);
        }
        if (!isNeeded) {
            return "0u";
        }
        std::string name = collective.builtin.name;
        const bool combines = !isShuffled && name.find("broadcast") == std::string::npos;
        const bool isSum = name.ends_with("_add");
        if (combines) {
            name = name.substr(0, std::min(name.find("_logical"), name.rfind('_'))) + "_max";
        }
        const std::string mark =
            rewriter.hold(collective.together, "uint", fmt::format("{}({})", name, llvm::join(arguments, ", ")));
        collective.together.add("clc_spacer()");
        return combines && !isSum ? doubted(mark) : mark;
    }

    /// The right side of the `&&` or `||` whose left side this carrier is. It masks the carrier even when it is
    /// skipped.
    [[nodiscard]] const clang::Expr* skippableAfter(const clang::Expr* value) const {
        const auto* logical = dyn_cast_or_null<clang::BinaryOperator>(rewriter.code.parent(value));
        const bool isLeft = logical != nullptr && logical->isLogicalOp() && logical->getType()->isScalarType() &&
                            logical->getLHS() == value;
        return isLeft && flow_.carries(value) ? logical->getRHS()->IgnoreParens() : nullptr;
    }

    /// For a variable, a function's result, or a shuffle, which predication may make ahead of its statement.
    std::string fieldOf(const void* holder) {
        return "clc->" + *fields_.insert(fmt::format("stray{}", rewriter.numberFor(holder))).first;
    }

    std::string temporaryFor(const clang::Stmt* leaf) { return temporaries_[leaf] = rewriter.temporary("uint"); }

    [[nodiscard]] bool isLeaf(const clang::Stmt* node) const {
        return flow_.carries(node) && !ShuffleFlow::computes(node);
    }

    [[nodiscard]] bool isAssigned(const clang::Expr* value) const {
        const auto* assignment = dyn_cast_or_null<clang::BinaryOperator>(rewriter.code.parent(value));
        return assignment != nullptr && assignment->isAssignmentOp();
    }

    [[nodiscard]] bool decidesOverCarrier(const clang::Expr* value) const {
        const auto* consumer = dyn_cast_or_null<clang::Expr>(rewriter.code.user(value));
        const auto* binary = dyn_cast_or_null<clang::BinaryOperator>(consumer);
        const bool isSkippable = binary != nullptr && skippableAfter(binary->getLHS()) == value;
        return consumer != nullptr && value->getType()->isScalarType() && !isSkippable &&
               std::ranges::any_of(evaluatedChildren(consumer), [&](const clang::Stmt* operand) {
                   const bool isMarked = flow_.carries(operand) || (operand == changedPlace(consumer) &&
                                                                    flow_.holds(namedVariable(changedPlace(consumer))));
                   const auto mask = isMarked ? maskOver(rewriter.plan, consumer, operand) : std::nullopt;
                   return mask && mask->operand->IgnoreParens() == value;
               });
    }

    static std::string sourceOf(const Collective& collective) {
        const std::string& name = collective.builtin.name;
        std::string last = "(uint)(" + collective.arguments.back().text + ")";
        if (name.ends_with("_rotate")) {
            return fmt::format("clc_rotated_lane({}, {})", collective.arguments[1].text,
                               collective.arguments.size() > 2 ? last : "0");
        }
        const std::map<std::string, const char*> operations{{"_xor", "^"}, {"_up", "-"}, {"_down", "+"}};
        const auto operation = operations.find(name.substr(name.rfind('_')));
        if (operation == operations.end()) {
            return last;
        }
        const std::string lane = fmt::format("clc_lane() {} {}", operation->second, last);
        // Intel's shuffles up and down have a second value for what lies just beyond the sub-group.
        return collective.arguments.size() > 2 ? fmt::format("clc_folded_lane({}, {})", lane, name.ends_with("_up"))
                                               : lane;
    }

    static std::string joined(const std::string& one, const std::string& other) {
        return one.empty() || other.empty() ? one + other : fmt::format("clc_either_mark({}, {})", one, other);
    }

    static std::string doubted(const std::string& mark) { return mark.empty() ? "" : "clc_doubted_mark(" + mark + ")"; }

    /// What is left of an operand's mark in the consumer's result.
    [[nodiscard]] std::string passed(const clang::Expr* consumer, const clang::Stmt* operand, std::string mark) const {
        const auto effect = mark.empty() ? OperandEffect::Kept : effectOf(rewriter.plan, consumer, operand);
        if (effect != OperandEffect::Kept) {
            mark = effect == OperandEffect::Unknown ? doubted(mark) : "clc_narrowed_mark(" + mark + ")";
        }
        return masked(consumer, operand, std::move(mark));
    }

    /// Which lanes a vector drops is not followed, so it counts as dropping all.
    [[nodiscard]] std::string masked(const clang::Expr* consumer, const clang::Stmt* operand, std::string mark) const {
        const auto mask = mark.empty() ? std::nullopt : maskOver(rewriter.plan, consumer, operand);
        if (!mask) {
            return mark;
        }
        const auto held = masks_.find(mask->operand->IgnoreParens());
        if (held == masks_.end()) {
            const bool isNeverDropping =
                mask->operand->getType()->isScalarType() && isConstant(rewriter, mask->operand);
            const bool isUnseen = mask->operand->isGLValue() || skippableAfter(cast<clang::Expr>(operand)) != nullptr;
            return isNeverDropping || isUnseen ? mark : "";
        }
        // An undefined value masks nothing for certain, not even itself.
        const std::string ownMark = isLeaf(mask->operand) ? markOf(mask->operand) : "";
        return fmt::format("({}{} ? 0u : {})", fmt::format(fmt::runtime(mask->dropping), held->second),
                           ownMark.empty() ? "" : " && !" + ownMark, mark);
    }

    /// Without effects, once the value has been evaluated. Empty where there is none.
    [[nodiscard]] std::string markOf(const clang::Stmt* value) const {
        if (isLeaf(value) || !flow_.carries(value)) {
            const auto found = temporaries_.find(value);
            return found == temporaries_.end() ? "" : found->second;
        }
        const auto* binary = dyn_cast<clang::BinaryOperator>(value);
        if (binary != nullptr && binary->isCommaOp()) {
            return markOf(binary->getRHS());
        }
        std::string mark;
        for (const clang::Stmt* operand : evaluatedChildren(value)) {
            mark = joined(mark, passed(cast<clang::Expr>(value), operand, markOf(operand)));
        }
        return mark;
    }

    void clearLeaves(const clang::Stmt* value, Steps& steps) const {
        if (const auto found = temporaries_.find(value); found != temporaries_.end()) {
            steps.add(found->second + " = 0");
        } else if (flow_.carries(value)) {
            for (const clang::Stmt* operand : evaluatedChildren(value)) {
                clearLeaves(operand, steps);
            }
        }
    }

    /// Takes the step after `whole`, of which `carrier` is a part or all.
    void finish(const clang::Expr* whole, const clang::Expr* carrier, const std::string& step, std::string& text) {
        if (step.empty()) {
            return;
        }
        Steps steps;
        clearLeaves(carrier, steps);
        const bool isUsed = rewriter.code.isValueUsed(whole);
        const std::string result = isUsed ? rewriter.hold(steps, whole->getType(), text) : "(void)0";
        steps.add(isUsed ? "" : text);
        steps.add(step);
        text = steps.then(result);
    }

    static std::string report(const std::string& mark, const char* use) {
        return mark.empty() ? "" : fmt::format("clc_use_shuffled(clc, {}, CLC_SHUFFLED_{})", mark, use);
    }

    [[nodiscard]] std::string reportStore(const std::string& mark, const clang::Expr* call,
                                          const clang::Expr* pointer) const {
        if (spaceOf(pointer->getType()->getPointeeType()) != AddressSpace::Global) {
            return report(mark, "IS_KEPT");
        }
        const bool mayBeReplaced = builtinOf(call).kind != BuiltinKind::Atomic &&
                                   stores_.mayBeReplaced(call, rewriter.pointsTo.ofPointer(pointer));
        return report(mayBeReplaced ? doubted(mark) : mark, "IS_OUTPUT");
    }

    void followChange(const clang::Expr* change, std::string& text) {
        const auto* assignment = dyn_cast<clang::BinaryOperator>(change);
        if (assignment == nullptr) {
            return;
        }
        const clang::Expr* place = changedPlace(change);
        const clang::VarDecl* variable = rootVariable(place);
        std::string mark = passed(change, assignment->getRHS(), markOf(assignment->getRHS()));
        if (!flow_.holds(variable)) {
            const bool isOutput = !mark.empty() && spaceOf(place->getType()) == AddressSpace::Global;
            finish(change, assignment->getRHS(),
                   isOutput ? stores_.afterAssignment(change, mark) : report(mark, "IS_KEPT"), text);
            return;
        }
        if (assignment->isCompoundAssignmentOp()) {
            mark = joined(passed(change, assignment->getLHS(), fieldOf(variable)), mark);
        }
        // A variable has one mark, which a change of some lanes may have made stale.
        const bool isMarked = !mark.empty() && isa<clang::DeclRefExpr>(place);
        finish(change, assignment->getRHS(), fieldOf(variable) + " = " + (isMarked ? mark : "0"), text);
    }

    std::string stepForUse(const clang::Expr* value, const std::string& mark) {
        const clang::Stmt* consumer = rewriter.code.parent(value);
        if (mark.empty() || !rewriter.code.isValueUsed(value)) {
            return {};
        }
        for (const clang::VarDecl* variable : declaredVariables(consumer)) {
            if (variable->getInit() == value && flow_.holds(variable)) {
                return fieldOf(variable) + " = " + mark;
            }
        }
        if (isa<clang::ReturnStmt>(consumer)) {
            return fieldOf(rewriter.scope.function) + " = " + mark;
        }
        if (calledDefinition(consumer) != nullptr || passesValuesOn(builtinOf(consumer))) {
            return (passedMarks_[value] = rewriter.temporary("uint")) + " = " + mark;
        }
        if (const auto decision = decisionMadeBy(rewriter.code, value->IgnoreParens())) {
            return report(mark, decision->ends_with("branch") ? "DECIDES" : "IS_OUTPUT");
        }
        const Builtin builtin = builtinOf(consumer);
        if (builtin.kind == BuiltinKind::ImageWrite) {
            return report(mark, "IS_OUTPUT");
        }
        for (const clang::Stmt* argument : evaluatedChildren(consumer)) {
            if (builtin.kind != BuiltinKind::None && cast<clang::Expr>(argument)->getType()->isPointerType() &&
                !cast<clang::Expr>(argument)->getType()->isFunctionPointerType()) {
                return reportStore(mark, cast<clang::Expr>(consumer), cast<clang::Expr>(argument));
            }
        }
        return report(mark, "IS_KEPT");
    }

    ShuffleFlow flow_;
    ShuffledStores stores_;
    std::set<std::string> fields_;
    std::unordered_map<const clang::Stmt*, std::string> temporaries_;
    std::unordered_map<const clang::Expr*, std::string> masks_;
    std::unordered_map<const clang::Expr*, std::string> passedMarks_;
};

}  // namespace

std::unique_ptr<Observer> checkShuffleSources(Rewriter& rewriter) {
    const bool isNeeded = rewriter.checks(Rule::MissingWorkItem) && rewriter.code.uses(BuiltinKind::Collective);
    return isNeeded ? std::make_unique<ShuffleSourceCheck>(rewriter) : std::make_unique<Observer>(rewriter);
}

}  // namespace clcheck
