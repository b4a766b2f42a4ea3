// A shuffle from a work-item that does not exist, or does not take part, gives an undefined value. Correct code makes
// such values and drops them, so each is followed through variables, arithmetic and helpers to where it is used.

#include "instrument/analysis/shuffle_flow.hpp"
#include "instrument/checks/checks.hpp"
#include "instrument/checks/uninitialized/uses.hpp"
#include "instrument/rewrite/expressions.hpp"
#include "instrument/rewrite/kernel_entry.hpp"
#include "instrument/runtime_text.hpp"

namespace clcheck {
namespace {

/// An operand whose value decides whether another counts, and the value with which it drops that other.
struct Mask {
    const clang::Expr* operand = nullptr;
    std::string dropping;
};

std::optional<Mask> maskOver(const clang::Expr* consumer, const clang::Stmt* operand) {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(consumer)) {
        const clang::Expr* other = operand == binary->getLHS() ? binary->getRHS() : binary->getLHS();
        const auto operation = binary->isCompoundAssignmentOp()
                                   ? clang::BinaryOperator::getOpForCompoundAssignment(binary->getOpcode())
                                   : binary->getOpcode();
        if (operation == clang::BO_And || operation == clang::BO_Mul || operation == clang::BO_LAnd) {
            return Mask{other, "== 0"};
        }
        if (operation == clang::BO_LOr || operation == clang::BO_Or) {
            return Mask{other, operation == clang::BO_Or ? "== -1" : "!= 0"};
        }
        return std::nullopt;
    }
    const std::string name = builtinOf(consumer).name;
    const auto* call = dyn_cast<clang::CallExpr>(consumer);
    if (call == nullptr || call->getNumArgs() < 2 || (operand != call->getArg(0) && operand != call->getArg(1))) {
        const auto* choice = dyn_cast<clang::ConditionalOperator>(consumer);
        const bool isEager = choice != nullptr && choice->getCond()->getType()->isVectorType();
        return isEager ? std::optional(Mask{choice->getCond()}) : std::nullopt;
    }
    const bool isFirst = operand == call->getArg(0);
    const std::map<std::string_view, const char*> droppingFirst{
        {"select", "!= 0"}, {"bitselect", "== -1"}, {"mix", "== 1"}};
    if (const auto found = droppingFirst.find(name); found != droppingFirst.end()) {
        return Mask{call->getArg(2), isFirst ? found->second : "== 0"};
    }
    const bool multiplies = name == "fma" || name == "mad" || name == "mul24" || name == "mad24";
    return multiplies ? std::optional(Mask{call->getArg(isFirst ? 1 : 0), "== 0"}) : std::nullopt;
}

/// Each read of a mark goes into a temporary. These are cleared before the expression and combined after it, so that
/// the user's arithmetic stays whole and an arm that does not run adds nothing. See runtime/shuffles.cl for the marks.
class ShuffleSourceCheck : public Observer {
public:
    explicit ShuffleSourceCheck(Rewriter& owner) : Observer(owner), flow_(owner.code) {}

    void onCollective(Collective& collective) override {
        if (!isShuffle(collective.builtin)) {
            return;
        }
        rewriter.define(std::string(embedded::shufflesRuntime));
        const std::string& name = collective.builtin.name;
        const Site site{.rule = Rule::MissingWorkItem, .operation = name};
        const unsigned number = rewriter.addSite(site, collective.call);
        rewriter.addSite({.rule = site.rule, .severity = Severity::Warning, .operation = name}, collective.call);
        // Sums and scans shuffle up or down past the end on purpose, and branch on what they get.
        const bool isRelative = name.starts_with("sub_group") && (name.ends_with("_up") || name.ends_with("_down"));
        collective.together.add(fmt::format("{} = clc_shuffle_mark({}, {}, {}, {})", fieldOf(collective.call), number,
                                            isRelative, sourceOf(collective), collective.isOn));
    }

    void onValue(const clang::Expr* value, std::string& text) override {
        if (isLeaf(value)) {
            Steps steps;
            const clang::Decl* holder = ShuffleFlow::holderReadBy(value);
            text = isa<clang::CallExpr>(value) ? rewriter.hold(steps, value->getType(), text) : text;
            steps.add(temporaryFor(value) + " = " + (holder != nullptr ? fieldOf(holder) : fieldOf(value)));
            text = steps.then(text);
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
    }

private:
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
        return consumer != nullptr && value->getType()->isScalarType() &&
               std::ranges::any_of(evaluatedChildren(consumer), [&](const clang::Stmt* operand) {
                   const bool isMarked = flow_.carries(operand) || (operand == changedPlace(consumer) &&
                                                                    flow_.holds(namedVariable(changedPlace(consumer))));
                   const auto mask = isMarked ? maskOver(consumer, operand) : std::nullopt;
                   return mask && mask->operand->IgnoreParens() == value;
               });
    }

    static std::string sourceOf(const Collective& collective) {
        const std::string& name = collective.builtin.name;
        const std::string last = "(uint)(" + collective.arguments.back().text + ")";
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

    /// Which lanes a vector drops is not followed, so it counts as dropping all.
    [[nodiscard]] std::string masked(const clang::Expr* consumer, const clang::Stmt* operand, std::string mark) const {
        const auto mask = mark.empty() ? std::nullopt : maskOver(consumer, operand);
        if (!mask) {
            return mark;
        }
        const auto held = masks_.find(mask->operand->IgnoreParens());
        if (held == masks_.end()) {
            const bool isNeverDropping =
                mask->operand->getType()->isScalarType() && isConstant(rewriter, mask->operand);
            return isNeverDropping || mask->operand->isGLValue() ? mark : "";
        }
        // An undefined value masks nothing for certain, not even itself.
        const std::string ownMark = isLeaf(mask->operand) ? markOf(mask->operand) : "";
        return fmt::format("({} {}{} ? 0u : {})", held->second, mask->dropping,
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
            mark = joined(mark, masked(cast<clang::Expr>(value), operand, markOf(operand)));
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

    static std::string reportStore(const std::string& mark, clang::QualType place) {
        return report(mark, spaceOf(place) == AddressSpace::Global ? "IS_OUTPUT" : "IS_KEPT");
    }

    void followChange(const clang::Expr* change, std::string& text) {
        const auto* assignment = dyn_cast<clang::BinaryOperator>(change);
        if (assignment == nullptr) {
            return;
        }
        const clang::Expr* place = changedPlace(change);
        const clang::VarDecl* variable = rootVariable(place);
        std::string mark = markOf(assignment->getRHS());
        if (!flow_.holds(variable)) {
            finish(change, assignment->getRHS(), reportStore(mark, place->getType()), text);
            return;
        }
        if (assignment->isCompoundAssignmentOp()) {
            mark = joined(masked(change, assignment->getLHS(), fieldOf(variable)), mark);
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
        if (calledDefinition(consumer) != nullptr) {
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
                return reportStore(mark, cast<clang::Expr>(argument)->getType()->getPointeeType());
            }
        }
        // Another work-item's value is not followed.
        const bool isPassedOn = isShuffle(builtin) || builtin.name.find("broadcast") != std::string::npos;
        return isPassedOn ? "" : report(mark, builtin.isCollective() ? "DECIDES" : "IS_KEPT");
    }

    ShuffleFlow flow_;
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
