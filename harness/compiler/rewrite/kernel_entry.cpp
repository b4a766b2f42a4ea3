#include "compiler/rewrite/kernel_entry.hpp"

#include "compiler/rewrite/origins.hpp"
#include "compiler/rewrite/type_names.hpp"

namespace clcheck {

KernelEntry::KernelEntry(Rewriter& rewriter) : rewriter_(rewriter) {
    takeAddressedArguments();
    const std::string log = parameter(Role::Log, "__global ulong *");
    const std::string stripes = parameter(Role::Stripes, "uint ");
    if (mayStopAtFirstFault()) {
        line(fmt::format("if ({}[CLC_LOG_DIRTY]) return", log));
    }
    line("clc_state clc_own_state");
    line("CLC_STATE = &clc_own_state");
    line(fmt::format("clc_start(clc, {}, {})", log, stripes));
    for (unsigned id = lostObject + 1; id < rewriter_.objects.size(); ++id) {
        setUpObject(id);
    }
    if (rewriter_.plan.isPredicated) {
        localLayout_ += "clc->votes = (__local uint *)clc_next++;\n";
        ++rewriter_.result.ballotWords;
        line("int clc_off = 0");
    }
    rewriter_.notify(&Observer::setUp, *this);
    setUpLocalShadow();
    setUpPointerParameters();
    setUpAddressedObjects();
    noteSharedVariables();
}

std::string KernelEntry::attributes() const {
    // The hint keeps the vectoriser off. That avoids Quirk::SpoilsVectorsOfThree, and must yield to
    // Quirk::SubGroupsFromVectoriser.
    const bool staysScalar = rewriter_.outliner.isOn() && !rewriter_.plan.usesSubGroups &&
                             !rewriter_.code.kernel()->hasAttr<clang::VecTypeHintAttr>();
    return (staysScalar ? "__attribute__((vec_type_hint(float4)))\n" : "") + groupSizeAttribute();
}

std::string KernelEntry::groupSizeAttribute() const {
    auto size = rewriter_.plan.request.specialization.groupSize;
    const auto* required = rewriter_.code.kernel()->getAttr<clang::ReqdWorkGroupSizeAttr>();
    if (required != nullptr) {
        size = {required->getXDim(), required->getYDim(), required->getZDim()};
    }
    // The definition brings its own along. One that only a prototype has stays behind with the kernel's name.
    if (size[0] == 0 || (required != nullptr && !required->isInherited())) {
        return {};
    }
    return fmt::format("__attribute__((reqd_work_group_size({}, {}, {})))\n", size[0], size[1], size[2]);
}

void KernelEntry::field(const std::string& type, const std::string& name) {
    rewriter_.stateFields += fmt::format(" {} {};", type, name);
}

void KernelEntry::field(const std::string& type, const std::string& name, const std::string& value) {
    field(type, name);
    line(fmt::format("clc->{} = {}", name, value));
}

std::string KernelEntry::parameter(Role role, const std::string& type, unsigned object) {
    std::string name = fmt::format("clc_argument{}", rewriter_.result.hiddenParameters.size());
    rewriter_.result.hiddenParameters.push_back({role, object});
    parameters_ += (parameters_.empty() ? "" : ", ") + type + name;
    return name;
}

std::string KernelEntry::pointerParameter(Role buffer, Role offset, const std::string& type, unsigned object) {
    const std::string start = parameter(buffer, type, object);
    return start + " + " + parameter(offset, "ulong ", object);
}

void KernelEntry::localField(const std::string& type, const std::string& name, const std::string& words) {
    field(type, name);
    localLayout_ += fmt::format("clc->{} = ({})clc_next;\nclc_next += {};\n", name, type, words);
}

std::string KernelEntry::granulesOf(unsigned object, unsigned granule) const {
    return fmt::format("({} + {}) / {}", sizeOf(rewriter_, {.targets = {.objects = {object}}}), granule - 1, granule);
}

/// Screening has to finish only to rule out races that need cells; the next pass tests ownership itself.
bool KernelEntry::mayStopAtFirstFault() const {
    return rewriter_.isScreening() && rewriter_.plan.request.device.quirks.has(Quirk::SerialGroups) &&
           rewriter_.result.flagRows.count == 0 && rewriter_.result.raceSites.empty() &&
           !rewriter_.code.hasBarrier(rewriter_.code.kernel()->getBody()) &&
           !rewriter_.code.uses(BuiltinKind::Collective) && !rewriter_.code.uses(BuiltinKind::Atomic);
}

void KernelEntry::setUpObject(unsigned id) {
    const Object& object = rewriter_.objects[id];
    if (object.parameter >= 0) {
        field("size_t", fmt::format("size{}", id), parameter(Role::Size, "ulong ", id));
    }
    // Only a kernel can declare local memory, and a called kernel becomes a plain function.
    if (object.isVariable() && object.space == AddressSpace::Local &&
        object.variable->getDeclContext() != rewriter_.code.kernel()) {
        const clang::QualType type = object.variable->getType();
        const std::string declaration =
            declare(rewriter_.context, rewriter_.text, type, fmt::format("clc_local{}", id));
        line((type->isArrayType() ? "" : "__local ") + declaration + " __attribute__((aligned(128)))");
        field("__local void *", fmt::format("local{}", id), fmt::format("&clc_local{}", id));
    }
}

/// One block of local memory holds the ballots and all local shadows.
void KernelEntry::setUpLocalShadow() {
    if (!localLayout_.empty()) {
        const std::string shadow = parameter(Role::LocalShadow, "__local ulong *");
        line("__local ulong *clc_next = " + shadow);
        prologue_ += localLayout_;
        line(fmt::format("clc_clear_local_shadow(clc, {0}, clc_next - {0})", shadow));
    }
}

void KernelEntry::setUpPointerParameters() {
    line("clc_known clc_known_objects[CLC_KNOWN_OBJECTS + 1] = {{0}}");
    line("clc->known = clc_known_objects");
    for (const clang::ParmVarDecl* parameter : rewriter_.code.kernel()->parameters()) {
        if (!parameter->getType()->isPointerType()) {
            continue;
        }
        const unsigned id = rewriter_.objects.ofPointee(parameter);
        const ProvenanceVariables provenance = provenanceOf(rewriter_, parameter);
        const bool isInside = rewriter_.objects[id].addressed == Addressed::InsideBlock;
        const std::string offset = isInside ? "(size_t)" + this->parameter(Role::Start, "ulong ", id) : "";
        if (!provenance.object.empty()) {
            line(fmt::format("uint {} = {}", provenance.object, id));
        }
        if (!provenance.offset.empty()) {
            line(fmt::format("size_t {} = {}", provenance.offset, isInside ? offset : "0"));
        }
        if (rewriter_.pointsTo.escaped().contains(id)) {
            const Pointer start{.value = rewriter_.text.nameOf(parameter),
                                .origin = {{.objects = {id}}, std::to_string(id), {.unknown = offset}}};
            line(noteEscape(rewriter_, start, rewriter_.objects[id].space));
        }
    }
}

/// Those that the kernel itself declares are noted there.
void KernelEntry::noteSharedVariables() {
    for (const unsigned id : rewriter_.pointsTo.escaped()) {
        const Object& object = rewriter_.objects[id];
        const clang::VarDecl* variable = object.isVariable() ? object.variable : nullptr;
        if (variable == nullptr || variable->getDeclContext() == rewriter_.code.kernel()) {
            continue;
        }
        if (object.space == AddressSpace::Local) {
            line(noteSharedVariable(rewriter_, variable, fmt::format("clc->local{}", id)));
        } else if (variable->isFileVarDecl()) {
            const std::string name = rewriter_.text.nameOf(variable);
            // A parameter may hide the name.
            rewriter_.helpers +=
                fmt::format("CLC_INLINE size_t clc_address{}(void) {{ return (size_t)&{}; }}\n", id, name);
            line(noteSharedVariable(rewriter_, variable, fmt::format("clc_address{}()", id)));
        }
    }
}

}  // namespace clcheck
