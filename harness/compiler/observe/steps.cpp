#include "compiler/checks/image_observer.hpp"
#include "compiler/checks/sites.hpp"
#include "compiler/observe/conditions.hpp"
#include "compiler/observe/observers.hpp"
#include "compiler/observe/probe_table.hpp"
#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/rewrite/origins.hpp"
#include "compiler/runtime_text.hpp"

namespace clcheck {
namespace {

constexpr std::size_t mostProbesTestedInPlace = 300;

/// Where a recorded value lies.
struct Whereabouts {
    std::string object = "0";
    std::string offset = "0";
    std::uint64_t laneBytes = 0;
    std::vector<unsigned> lanes;  ///< Those of a swizzle.
};

bool isTraceable(clang::QualType type) {
    return !type->isVoidType() && !type->getBaseElementTypeUnsafe()->isOpenCLSpecificType();
}

bool buildsOnOldValue(const clang::Expr* atomic) {
    const std::string name = builtinOf(atomic).name;
    return !name.ends_with("_xchg") && !name.starts_with("atomic_exchange") && !name.starts_with("atomic_store") &&
           !name.starts_with("atomic_flag");
}

/// Puts a probe on each store, load, condition, call and return; see runtime/trace.cl.
class StepRecorder : public ImageObserver {
public:
    using ImageObserver::ImageObserver;

    [[nodiscard]] bool watchesWrites(const Place& place) const override { return isTraceable(place.type); }

    void onRead(Read& read) override {
        const Place& place = read.place;
        if (read.value.empty() || !isTraceable(place.type) || probes_.plainVariableOf(place.at) != nullptr) {
            return;
        }
        Steps steps;
        const std::string value = recordedType(place.type) ? rewriter.hold(steps, place.type, read.value) : read.value;
        steps.add(record(probes_.addValue(ProbeKind::Load, place.at), place.type, value, whereIs(place)));
        read.value = steps.then(value);
    }

    void onWrite(Write& write) override {
        const Place& place = write.place;
        if (!isTraceable(place.type)) {
            return;
        }
        const unsigned probe = probes_.addStore(place.at);
        if (const clang::VarDecl* variable = probes_.plainVariableOf(place.at)) {
            write.steps.add(recordVariable(probe, variable, write.value));
            return;
        }
        const Whereabouts where = whereIs(place);
        probes_[probe].isAtomic = write.value.empty();
        if (write.kind == AccessKind::Atomic && place.space != AddressSpace::Private && buildsOnOldValue(place.at)) {
            probes_[probe].bytes = place.size;
            write.steps.add(
                fmt::format("clc_atomic_step(clc, {}, {}, {}, {})", probe, where.object, where.offset, place.size));
            return;
        }
        for (const unsigned lane : place.lanes.empty() ? std::vector{0U} : place.lanes) {
            const std::string sign =
                fmt::format("clc_sign(clc, {}, {} + {}, {})", where.object, where.offset, lane * place.laneSize,
                            place.lanes.empty() ? place.size : place.laneSize);
            write.steps.add(place.space == AddressSpace::Private ? "" : sign);
        }
        write.steps.add(write.value.empty() ? recordPlace(probe, where.object, where.offset, place.size)
                                            : record(probe, place.type, write.value, where));
    }

    /// A constant must stay one, and is recorded afterwards.
    void onInitializer(const clang::VarDecl* variable, std::string& text) override {
        if (isTraceable(variable->getType()) && !variable->getType()->isArrayType() &&
            !isConstant(rewriter, variable->getInit())) {
            Steps steps;
            const std::string value = rewriter.hold(steps, variable->getType(), text);
            steps.add(recordVariable(probes_.addVariable(variable), variable, value));
            text = steps.then(value);
            recorded_.insert(variable);
        }
    }

    void afterDeclaration(const clang::VarDecl* variable, Steps& steps) override {
        if (variable->hasInit() && spaceOf(variable->getType()) == AddressSpace::Private &&
            !recorded_.contains(variable)) {
            recordByName(variable, steps);
        }
    }

    void onArrival(const clang::Stmt* statement, Steps& steps) override {
        if (statement == rewriter.scope.function->getBody()) {
            for (const clang::ParmVarDecl* parameter : rewriter.scope.function->parameters()) {
                recordByName(parameter, steps);
            }
        }
    }

    void beforeStatement(const clang::Stmt* statement, Steps& steps) override {
        const auto* exit = dyn_cast<clang::ReturnStmt>(statement);
        const clang::Expr* value = exit == nullptr ? nullptr : exit->getRetValue();
        if (value != nullptr && recordedType(value->getType()) && isConstant(rewriter, value)) {
            steps.add("(void)" + observed(ProbeKind::Return, value, rewriter.text.of(value)));
        }
    }

    void onValue(const clang::Expr* value, std::string& text) override {
        const BuiltinKind builtin = builtinOf(value).kind;
        if (builtin == BuiltinKind::Atomic || builtin == BuiltinKind::Collective) {
            text = observed(ProbeKind::Load, value, text);
            if (isTraceable(value->getType())) {
                probes_[probes_.addValue(ProbeKind::Load, value)].isAtomic = true;
            }
        }
        if (isCondition(rewriter.code, value)) {
            text = observed(ProbeKind::Condition, value, text);
            probes_[probes_.addValue(ProbeKind::Condition, value)].isTruth =
                !isa<clang::SwitchStmt>(rewriter.code.user(value));
        } else if (llvm::isa_and_nonnull<clang::ReturnStmt>(rewriter.code.user(value))) {
            text = observed(ProbeKind::Return, value, text);
        }
    }

    void onPointer(const clang::Expr* value, Pointer& pointer) override {
        if (isCondition(rewriter.code, value)) {
            const unsigned probe = probes_.addValue(ProbeKind::Condition, value);
            probes_[probe].isTruth = true;
            pointer.steps.add(record(probe, rewriter.context.IntTy, "!!" + pointer.value, {}));
        }
    }

    void onPointerReturn(const clang::ReturnStmt* exit, const Provenance& origin, Steps& steps) override {
        steps.add(recordPointer(probes_.addValue(ProbeKind::Return, exit->getRetValue()), origin));
    }

    void onUserCall(UserCall& call) override {
        ImageObserver::onUserCall(call);
        call.steps.add(recordPlace(probes_.addCall(call.call), "0", "0", 0));
    }

    void afterBuiltin(BuiltinCall& call) override {
        if (call.builtin.kind == BuiltinKind::ImageRead) {
            call.holdResult(rewriter);
            call.steps.add(record(probes_.addValue(ProbeKind::Load, call.at), call.type, call.result, pixel_));
        }
    }

    void atKernelExit(Steps& steps) override { steps.add("clc_trace_end(clc_at(clc))"); }

    void setUp(KernelEntry& entry) override {
        ImageObserver::setUp(entry);
        probes_.link();
        entry.field("__global ulong *", "trace");
        entry.field("ulong", "block");
        entry.field("uint", "steps, worker, window");
        entry.line(fmt::format("clc_start_trace(clc, {})",
                               entry.parameter(KernelEntry::Role::Observations, "__global ulong *")));
        if (!rewriter.code.hasBarrier(rewriter.code.kernel()->getBody()) &&
            !rewriter.code.uses(BuiltinKind::Collective)) {
            entry.line("if (clc->trace[CLC_TRACE_SKIPS_OTHERS] && !clc->window) return");
        }
    }

    void addDefinitions(std::string& text) const override {
        text += fmt::format("#define CLC_TRACE_TESTS_IN_PLACE {:d}\n",
                            rewriter.result.probes.size() <= mostProbesTestedInPlace);
    }

    void addRuntime(std::string& text) const override {
        text += embedded::traceLayoutRuntime;
        text += embedded::traceRuntime;
    }

private:
    /// Only whole coordinates name one pixel.
    void onImageAccess(const ImageAccess& access) override {
        BuiltinCall& call = access.call;
        call.holdOperands(rewriter);
        pixel_ = {};
        if (access.coordinates().type->hasIntegerRepresentation()) {
            std::vector<std::string> at = laneSuffixes(*rewriter.elementType(access.coordinates().type));
            std::ranges::for_each(at, [&](std::string& lane) { lane.insert(0, access.coordinates().text); });
            at.resize(3, "0");
            pixel_.object =
                ofImage(access.image, [&](unsigned index) { return std::to_string(rewriter.objects.size() + index); });
            pixel_.offset = rewriter.hold(
                call.steps, "ulong",
                fmt::format("clc_trace_pixel(clc->trace, {}, {}, {}, {})", pixel_.object, at[0], at[1], at[2]));
        }
        if (access.writes) {
            const Operand& colour = call.operands.back();
            call.steps.add(fmt::format("clc_sign(clc, {}, {}, 1)", pixel_.object, pixel_.offset));
            call.steps.add(record(probes_.addStore(call.at), colour.type, colour.text, pixel_));
        }
    }

    [[nodiscard]] std::optional<ElementType> recordedType(clang::QualType type) const {
        return type->isBooleanType() ? ElementType{Scalar::UChar} : rewriter.elementType(type);
    }

    [[nodiscard]] Whereabouts whereIs(const Place& place) const {
        const auto type = recordedType(place.type);
        const bool isPacked = !place.builtin.empty() && !place.isAsyncCopy;
        const std::uint64_t bytes = !type ? place.size : isPacked ? place.size / type->lanes : sizeOf(type->scalar);
        return {place.origin.object, place.origin.offset.text(), bytes, place.lanes};
    }

    std::string recordPlace(unsigned probe, const std::string& object, const std::string& offset, std::uint64_t bytes) {
        probes_[probe].bytes = bytes;
        return fmt::format("clc_step(clc, 1, clc_trace_record(clc_at(clc), {}, {}, {}, {}, 0))", probe, object, offset,
                           bytes);
    }

    std::string recordPointer(unsigned probe, const Provenance& origin) {
        probes_[probe].isPointer = true;
        return recordPlace(probe, origin.object, origin.offset.text(), 0);
    }

    /// The value has no effects. A struct is recorded without it.
    std::string record(unsigned probe, clang::QualType valueType, const std::string& value, const Whereabouts& where) {
        const auto type = recordedType(valueType);
        if (!type) {
            return recordPlace(probe, where.object, where.offset, where.laneBytes);
        }
        probes_[probe].type = {type->scalar == Scalar::Half ? Scalar::Float : type->scalar, type->lanes};
        probes_[probe].bytes = where.laneBytes;
        std::uint64_t order = 0;
        std::string body;
        for (unsigned lane = 0; const std::string& suffix : laneSuffixes(*type)) {
            order |= std::uint64_t{lane < where.lanes.size() ? where.lanes[lane] : lane} << (4 * lane);
            body += fmt::format(
                "clc_trace_record(trace, window, step + {}, probe, object, offset + (order >> {} & 15) * bytes, "
                "bytes, {}); ",
                lane, 4 * lane, isFloating(type->scalar) ? bitsOf("value" + suffix, type->scalar) : "value" + suffix);
            ++lane;
        }
        rewriter.define(fmt::format(
            "CLC_COLD void clc_trace_{0}(__global ulong *trace, uint window, uint step, uint probe, uint object, "
            "ulong offset, uint bytes, ulong order, {0} value) {{ {1}}}",
            type->name(), body));
        return fmt::format("clc_step(clc, {}, clc_trace_{}(clc_at(clc), {}, {}, {}, {}, {}UL, {}))", type->lanes,
                           type->name(), probe, where.object, where.offset, where.laneBytes, order, value);
    }

    std::string recordVariable(unsigned probe, const clang::VarDecl* variable, const std::string& value) {
        const clang::QualType type = variable->getType();
        if (probes_.isPlain(variable)) {
            return type->isPointerType() ? recordPointer(probe, originOf(rewriter, variable))
                                         : record(probe, type, value, {});
        }
        const auto element = recordedType(type);
        return record(probe, type, value,
                      {.object = std::to_string(rewriter.objects.ofVariable(variable).value_or(nullObject)),
                       .laneBytes = element ? sizeOf(element->scalar) : sizeOf(rewriter.context, type)});
    }

    void recordByName(const clang::VarDecl* variable, Steps& steps) {
        if (isTraceable(variable->getType()) && !variable->getName().empty()) {
            steps.add(recordVariable(probes_.addVariable(variable), variable, rewriter.text.nameOf(variable)));
        }
    }

    /// Text that evaluates the value, records it and gives it.
    std::string observed(ProbeKind kind, const clang::Expr* value, const std::string& text) {
        if (!isTraceable(value->getType())) {
            return text;
        }
        Steps steps;
        const std::string held = rewriter.hold(steps, value->getType(), "(" + text + ")");
        steps.add(record(probes_.addValue(kind, value), value->getType(), held, {}));
        return steps.then(held);
    }

    ProbeTable probes_{rewriter};
    std::set<const clang::VarDecl*> recorded_;
    Whereabouts pixel_;  ///< Of the image access that is being rewritten.
};

}  // namespace

std::unique_ptr<Observer> recordSteps(Rewriter& rewriter) {
    const bool isWanted = rewriter.plan.request.specialization.observesSteps();
    return isWanted ? std::make_unique<StepRecorder>(rewriter) : std::make_unique<Observer>(rewriter);
}

}  // namespace clcheck
