#include <bit>

#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"
#include "compiler/checks/uninitialized/taint_stores.hpp"
#include "compiler/checks/uninitialized/uses.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/runtime_text.hpp"

namespace clcheck {
namespace {

bool isLastArgument(const clang::CallExpr* call, const clang::Expr* value) {
    return call->getArg(call->getNumArgs() - 1)->IgnoreParens() == value;
}

/// Follows each value that is read from unwritten memory, to tell one that is used from one that is dropped.
class TaintFollower : public Observer {
public:
    explicit TaintFollower(Rewriter& owner)
        : Observer(owner), flow_(*owner.plan.taint), taints_(owner), memory_(owner, taints_) {}

    /// A read that is not allowed gives a clean zero.
    void onAccess(Guard& guard) override {
        Place& place = guard.place;
        if (isFollowed(place, guard.kind)) {
            place.steps.add(memory_.clear(variableFor(place), place.type));
        }
    }

    void onRead(Read& read) override {
        const Place& place = read.place;
        if (!isFollowed(place, read.kind) ||
            (read.use != nullptr && !place.isAsyncCopy && !rewriter.code.isValueUsed(read.use))) {
            return;
        }
        Site site = accessSite(rewriter, Rule::UnwrittenRead, place, AccessKind::Read);
        site.taintRole = TaintRole::Read;
        if (const bool isWhole = place.laneSize == 0 && place.type->isVectorType(); isWhole || place.isAsyncCopy) {
            site.taintRole =
                place.isAsyncCopy || isOnlyMoved(rewriter.code, read.use) ? TaintRole::Move : TaintRole::VectorRead;
        }
        read.steps.add(memory_.load(variableFor(place), mapViews(rewriter, place.origin), place, site));
    }

    /// One tag stands for all channels of a pixel.
    void beforeBuiltin(BuiltinCall& call) override {
        if (!call.pixel || call.pixel->map.empty() || call.builtin.kind != BuiltinKind::ImageRead) {
            return;
        }
        const Pixel& pixel = *call.pixel;
        Place place = memory_.shapeOf(call.type, call.at);
        place.origin.object = pixel.origin.object;
        place.builtin = call.builtin.name;
        MapView view{AddressSpace::Global, pixel.isMapped, pixel.map, std::to_string(std::countr_zero(place.size))};
        view.offset.unknown = fmt::format("({} << {})", pixel.origin.offset.unknown, view.shift);
        Site site = accessSite(rewriter, Rule::UnwrittenRead, place, AccessKind::Read);
        site.taintRole = call.type->isVectorType() ? TaintRole::VectorRead : TaintRole::Read;
        call.steps.add(memory_.clear(variableFor(place), call.type));
        call.steps.add(memory_.load(variableFor(place), {view}, place, site));
    }

    void onWrite(Write& write) override { followWrite(rewriter, taints_, memory_, write); }

    [[nodiscard]] bool watchesWrites(const Place& place) const override {
        const auto* change = dyn_cast_or_null<clang::Expr>(rewriter.code.user(place.at));
        return flow_.hasTaintVariable(rootVariable(place.at)) || flow_.reaches(change);
    }

    void onValue(const clang::Expr* value, std::string& text) override {
        if (!flow_.reaches(value) && !taints_.needsValueOf(value)) {
            return;
        }
        const Steps after = afterValue(value);
        if (!after.empty() || taints_.needsValueOf(value)) {
            Steps steps;
            const std::string held = rewriter.hold(steps, value->getType(), text);
            taints_.keep(value, held);
            steps.add(after);
            text = steps.then(held);
        }
    }

    void onPointer(const clang::Expr* value, Pointer& pointer) override {
        if (!isa<clang::ParenExpr>(value)) {
            pointer.steps.add(afterValue(value));
            if (taints_.needsValueOf(value)) {
                taints_.keep(value, rewriter.hold(pointer.steps, "bool", pointer.value + " != 0"));
            }
        }
    }

    void beforeDeclaration(const clang::VarDecl* variable, Steps& steps) override {
        if (const std::string taintVariable = taints_.taintVariableOf(variable); !taintVariable.empty()) {
            steps.add(taintVariable + " = 0");
        }
    }

    void onInitializer(const clang::VarDecl* variable, std::string& text) override {
        if (const Steps store = assign(variable, variable->getInit()); !store.empty()) {
            Steps steps;
            const std::string held = rewriter.hold(steps, variable->getType(), text);
            steps.add(store);
            text = steps.then(held);
        }
    }

    void afterDeclaration(const clang::VarDecl* variable, Steps& steps) override {
        if (variable->hasInit() && isa<clang::InitListExpr>(variable->getInit())) {
            steps.add(assign(variable, variable->getInit()));
        }
    }

    void onUserCall(UserCall& rewritten) override {
        const clang::CallExpr* call = rewritten.call;
        const clang::FunctionDecl* callee = calledDefinition(call);
        for (const clang::ParmVarDecl* parameter : callee->parameters()) {
            rewritten.steps.add(assign(parameter, call->getArg(parameter->getFunctionScopeIndex())));
        }
        if (!flow_.reachesResultOf(callee)) {
            return;
        }
        const clang::QualType type = call->getType();
        rewritten.steps.add(memory_.clear(resultOf(callee), type));
        Steps steps;
        const std::string held = rewriter.hold(steps, type, rewritten.text);
        steps.add(copy(taints_.variableFor(call, type), resultOf(callee), call));
        rewritten.text = steps.then(held);
    }

    void setUp(KernelEntry& entry) override {
        for (const clang::FunctionDecl* function : rewriter.code.functions()) {
            std::vector<const clang::VarDecl*> variables(function->param_begin(), function->param_end());
            forEachNode(function->getBody(), [&](const clang::Stmt* node) {
                std::ranges::copy(declaredVariables(node), std::back_inserter(variables));
            });
            for (const clang::VarDecl* variable : variables) {
                if (flow_.hasTaintVariable(variable)) {
                    entry.field(taints_.typeFor(variable->getType()),
                                fmt::format("taint{}", rewriter.numberFor(variable)), "0");
                }
            }
            setUpResult(entry, function);
        }
        definitions_ = memory_.finish();
    }

    void addDefinitions(std::string& text) const override { text += definitions_; }
    void addRuntime(std::string& text) const override { text += embedded::taintRuntime; }

private:
    /// Where a read of the place leaves its taint.
    std::string variableFor(const Place& place) {
        return taints_.variableFor(place.at, place.blockLane.empty() ? place.type : place.at->getType()) +
               place.blockLane;
    }

    /// Whether a read of the place can happen, and can find a taint in a map.
    [[nodiscard]] bool isFollowed(const Place& place, AccessKind kind) const {
        const auto* assignment = dyn_cast_or_null<clang::BinaryOperator>(rewriter.code.user(place.at));
        const bool isOnlyWritten =
            kind == AccessKind::Write &&
            (isa<clang::CallExpr>(place.at) || (assignment != nullptr && assignment->getOpcode() == clang::BO_Assign));
        return !isOnlyWritten && !mapViews(rewriter, place.origin).empty();
    }

    std::string resultOf(const clang::FunctionDecl* function) {
        return fmt::format("clc->taint{}", rewriter.numberFor(function));
    }

    void setUpResult(KernelEntry& entry, const clang::FunctionDecl* function) {
        if (!flow_.reachesResultOf(function)) {
            return;
        }
        const clang::QualType type = function->getReturnType();
        const std::string name = fmt::format("taint{}", rewriter.numberFor(function));
        if (type->isRecordType()) {
            entry.line(fmt::format("uchar clc_returned_{}[{}]", name, tagCount(rewriter.context, type)));
            entry.field("__private uchar *", name, "clc_returned_" + name);
        } else {
            entry.field(taints_.typeFor(type), name, "0");
        }
    }

    /// Into a variable for a taint like that of `value`.
    Steps copy(const std::string& to, const std::string& taint, const clang::Expr* value) {
        const clang::QualType type = value->getType();
        if (type->isRecordType()) {
            return memory_.store(taint, {memory_.viewOfTags(to, type)}, memory_.shapeOf(type, value));
        }
        Steps steps;
        steps.add(taint.empty() ? "" : to + " = " + taint);
        return steps;
    }

    /// To a variable that has just been made clean.
    Steps assign(const clang::VarDecl* variable, const clang::Expr* value) {
        if (const auto view = mapViewOf(rewriter, variable)) {
            return memory_.storeValue(value, *view);
        }
        return flow_.hasTaintVariable(variable) ? copy(taints_.taintVariableOf(variable), taints_.of(value), value)
                                                : Steps{};
    }

    /// The struct that a member is taken from, and the member's offset in it. An anonymous struct or union between
    /// them has no text, so it can have no value of its own. Null for anything but a named member.
    [[nodiscard]] std::pair<const clang::Expr*, std::int64_t> namedBaseOf(const clang::Expr* value) const {
        const auto isAnonymous = [](const clang::MemberExpr* member) {
            return member != nullptr && cast<clang::FieldDecl>(member->getMemberDecl())->isAnonymousStructOrUnion();
        };
        const auto* member = dyn_cast<clang::MemberExpr>(value);
        if (member == nullptr || isAnonymous(member)) {
            return {};
        }
        std::uint64_t offset = fieldOffset(rewriter.context, member);
        while (isAnonymous(dyn_cast<clang::MemberExpr>(member->getBase()))) {
            member = cast<clang::MemberExpr>(member->getBase());
            offset += fieldOffset(rewriter.context, member);
        }
        return {member->getBase(), static_cast<std::int64_t>(offset)};
    }

    /// For the two ways to a struct or out of one that lead through no map.
    Steps takeStructApart(const clang::Expr* value) {
        const clang::QualType type = value->getType();
        const auto* literal = dyn_cast_or_null<clang::CompoundLiteralExpr>(readPlace(value));
        const auto [base, offset] = namedBaseOf(value);
        const std::string whole = base == nullptr || type->isArrayType() ? "" : taints_.of(base);
        Steps steps;
        if (literal != nullptr && type->isRecordType()) {
            const std::string& tags = taints_.variableFor(value, type);
            steps.add(memory_.clear(tags, type));
            steps.add(memory_.storeValue(literal->getInitializer(), memory_.viewOfTags(tags, type)));
        } else if (!whole.empty()) {
            MapView view = memory_.viewOfTags(whole, base->getType());
            view.applies = view.map + " != 0";
            view.offset.constant = offset;
            const std::string& variable = taints_.variableFor(value, type);
            const Site site{.text = rewriter.plan.tree.text(value),
                            .taintRole = type->isVectorType() ? TaintRole::VectorRead : TaintRole::Read};
            steps.add(memory_.clear(variable, type));
            steps.add(memory_.load(variable, {view}, memory_.shapeOf(type, value), site));
        }
        return steps;
    }

    /// What has to be done once the value has been evaluated, for the sake of what consumes it.
    Steps afterValue(const clang::Expr* value) {
        if (!flow_.reaches(value)) {
            return {};
        }
        Steps steps = takeStructApart(value);
        const clang::Stmt* consumer = rewriter.code.user(value);
        const BuiltinKind builtin = consumer == nullptr ? BuiltinKind::None : builtinOf(consumer).kind;
        if (const auto decision = decisionMadeBy(rewriter.code, value)) {
            std::string taint = value->getType()->isRecordType() ? "" : taints_.of(value);
            // No image has a fourth coordinate.
            const bool isImage = builtin == BuiltinKind::ImageRead || builtin == BuiltinKind::ImageWrite;
            const bool hasSpareLane = isImage && !taint.empty() && taints_.lanesOf(value->getType()) == "4";
            taint = hasSpareLane ? fmt::format("CLC_ANY_LANE3({})", taint) : taints_.anyLane(taint, value->getType());
            steps.add(taint.empty() ? ""
                                    : fmt::format("clc_use(clc, ({}), {})", taint, memory_.addUse(*decision, value)));
        } else if (builtin == BuiltinKind::ImageWrite && isLastArgument(cast<clang::CallExpr>(consumer), value)) {
            steps.add(followImageWrite(rewriter, taints_, memory_, cast<clang::CallExpr>(consumer)));
        } else if (dyn_cast_or_null<clang::ReturnStmt>(consumer) != nullptr) {
            steps.add(copy(resultOf(rewriter.scope.function), taints_.of(value), value));
        }
        return steps;
    }

    const TaintFlow& flow_;
    Taints taints_;
    TaintMemory memory_;
    std::string definitions_;
};

}  // namespace

std::unique_ptr<Observer> followTaint(Rewriter& rewriter) {
    return rewriter.plan.taint ? std::make_unique<TaintFollower>(rewriter) : std::make_unique<Observer>(rewriter);
}

}  // namespace clcheck
