#include "instrument/rewrite/kernel_entry.hpp"

#include "instrument/checks/uninitialized.hpp"
#include "instrument/rewrite/origins.hpp"
#include "instrument/rewrite/type_names.hpp"

namespace clcheck {
namespace {

using Role = HiddenParameter::Role;

bool isCalledKernelsLocal(const Rewriter& rewriter, const Object& object) {
    return object.isVariable() && object.space == AddressSpace::Local &&
           object.variable->getDeclContext() != rewriter.code.kernel();
}

class EntryBuilder {
public:
    explicit EntryBuilder(Rewriter& rewriter) : rewriter_(rewriter) {}

    KernelEntry build() {
        const std::string log = parameter(Role::Log, "__global ulong *");
        const std::string stripes = parameter(Role::Stripes, "uint ");
        if (mayStopAtFirstFault()) {
            line(fmt::format("if ({}[CLC_LOG_DIRTY]) return", log));
        }
        line("clc_state clc_own_state");
        line("CLC_STATE = &clc_own_state");
        line(fmt::format("clc_start(clc, {}, {})", log, stripes));
        if (!rewriter_.result.raceSites.empty()) {
            line(fmt::format("clc_start_clocks(clc, {})", parameter(Role::WorkItemBits, "uint ")));
        }
        for (unsigned id = lostObject + 1; id < rewriter_.objects.size(); ++id) {
            setUpObject(id);
        }
        setUpLocalShadow();
        setUpPointerParameters();
        requireGroupSize();
        return entry_;
    }

private:
    /// Screening has to finish only to rule out races that need cells; the next pass tests ownership itself.
    [[nodiscard]] bool mayStopAtFirstFault() const {
        return rewriter_.isScreening() && rewriter_.plan.request.device.runsGroupsSerially &&
               rewriter_.result.raceSites.empty() && !rewriter_.code.hasBarrier(rewriter_.code.kernel()->getBody()) &&
               !rewriter_.code.uses(BuiltinKind::Collective) && !rewriter_.code.uses(BuiltinKind::Atomic);
    }

    void line(const std::string& statement) { entry_.prologue += statement + ";\n"; }

    std::string parameter(Role role, const std::string& type, unsigned object = 0) {
        std::string name = fmt::format("clc_argument{}", rewriter_.result.hiddenParameters.size());
        rewriter_.result.hiddenParameters.push_back({role, object});
        entry_.parameters += (entry_.parameters.empty() ? "" : ", ") + type + name;
        return name;
    }

    void passShadow(unsigned id, const char* field, const char* type, Role buffer, Role offset) {
        const std::string start = parameter(buffer, type, id);
        line(fmt::format("clc->{}{} = {} + {}", field, id, start, parameter(offset, "ulong ", id)));
    }

    void setUpObject(unsigned id) {
        const Object& object = rewriter_.objects[id];
        if (object.parameter >= 0) {
            line(fmt::format("clc->size{} = {}", id, parameter(Role::Size, "ulong ", id)));
        }
        if (const auto& stretch = object.ownStretch) {
            line(fmt::format("clc->own_start{} = {}", id, stretch->start));
            line(fmt::format("clc->own_size{} = ({}) ? {} : 0", id, stretch->isDistinct, stretch->size));
        }
        if (object.space == AddressSpace::Global || object.space == AddressSpace::Constant) {
            if (object.hasWrittenMap) {
                passShadow(id, "map", "__global uchar *", Role::Map, Role::MapOffset);
            }
            if (object.cellWords != 0) {
                passShadow(id, "cells", "__global ulong *", Role::Cells, Role::CellOffset);
            }
        } else if (object.space == AddressSpace::Private && object.hasWrittenMap) {
            line(fmt::format("ulong clc_map{}[{}]{}", id, privateMapWords(object),
                             startsForgotten(object) ? " = {0}" : ""));
            line(fmt::format("clc->map{0} = (__private uchar *)clc_map{0}", id));
        } else if (isCalledKernelsLocal(rewriter_, object)) {
            const clang::QualType type = object.variable->getType();
            const std::string declaration =
                declare(rewriter_.context, rewriter_.text, type, fmt::format("clc_local{}", id));
            line((type->isArrayType() ? "" : "__local ") + declaration + " __attribute__((aligned(128)))");
            line(fmt::format("clc->local{0} = &clc_local{0}", id));
        }
    }

    /// A jump can pass over the declaration, where the map is otherwise cleared.
    [[nodiscard]] bool startsForgotten(const Object& object) const {
        const clang::Stmt* block = rewriter_.code.parent(rewriter_.code.facts(object.variable).declaration);
        return rewriter_.code.hasGoto() || dyn_cast_or_null<clang::SwitchStmt>(rewriter_.code.parent(block)) != nullptr;
    }

    /// One block of local memory holds the ballots and all local shadows, in the order of localShadowBytes.
    void setUpLocalShadow() {
        std::string layout = rewriter_.plan.isPredicated ? "clc->votes = (__local uint *)clc_next++;\n" : "";
        for (unsigned id = lostObject + 1; id < rewriter_.objects.size(); ++id) {
            const Object& object = rewriter_.objects[id];
            const std::string granules =
                fmt::format("({} + {}) / {}", sizeOf(rewriter_, {.targets = {.objects = {id}}}), object.granule - 1,
                            object.granule);
            if (object.space == AddressSpace::Local && object.cellWords != 0) {
                layout += fmt::format("clc->cells{} = clc_next;\nclc_next += {};\n", id, granules);
            }
            if (object.space == AddressSpace::Local && object.hasWrittenMap) {
                layout +=
                    fmt::format("clc->map{} = (__local uchar *)clc_next;\nclc_next += ({} + 7) / 8;\n", id, granules);
            }
        }
        if (!layout.empty()) {
            const std::string shadow = parameter(Role::LocalShadow, "__local ulong *");
            line("__local ulong *clc_next = " + shadow);
            entry_.prologue += layout;
            line(fmt::format("clc_clear_local_shadow(clc, {0}, clc_next - {0})", shadow));
        }
        if (rewriter_.plan.isPredicated) {
            line("int clc_off = 0");
        }
    }

    void setUpPointerParameters() {
        line("clc_known clc_known_objects[CLC_KNOWN_OBJECTS + 1] = {{0}}");
        line("clc->known = clc_known_objects");
        for (const clang::ParmVarDecl* parameter : rewriter_.code.kernel()->parameters()) {
            if (!parameter->getType()->isPointerType()) {
                continue;
            }
            const unsigned id = rewriter_.objects.ofPointee(parameter);
            const Companions companions = companionsOf(rewriter_, parameter);
            if (!companions.object.empty()) {
                line(fmt::format("uint {} = {}", companions.object, id));
            }
            if (!companions.offset.empty()) {
                line(fmt::format("size_t {} = 0", companions.offset));
            }
            if (rewriter_.pointsTo.escaped().contains(id)) {
                const Pointer start{.value = rewriter_.text.nameOf(parameter),
                                    .origin = {{.objects = {id}}, std::to_string(id)}};
                line(noteEscape(rewriter_, start, rewriter_.objects[id].space));
            }
        }
    }

    void requireGroupSize() {
        const auto& size = rewriter_.plan.request.specialization.groupSize;
        const bool isWanted = size[0] != 0;
        if (isWanted && !rewriter_.code.kernel()->hasAttr<clang::ReqdWorkGroupSizeAttr>()) {
            entry_.attributes =
                fmt::format("__attribute__((reqd_work_group_size({}, {}, {})))\n", size[0], size[1], size[2]);
        }
    }

    Rewriter& rewriter_;
    KernelEntry entry_;
};

}  // namespace

KernelEntry buildKernelEntry(Rewriter& rewriter) {
    return EntryBuilder(rewriter).build();
}

std::string objectFields(const Rewriter& rewriter) {
    std::string fields;
    for (unsigned id = lostObject + 1; id < rewriter.objects.size(); ++id) {
        const Object& object = rewriter.objects[id];
        const std::string_view space = nameOf(shadowSpace(object));
        fields += object.parameter >= 0 ? fmt::format(" size_t size{};", id) : "";
        fields += object.ownStretch ? fmt::format(" size_t own_start{0}, own_size{0};", id) : "";
        fields += object.hasWrittenMap ? fmt::format(" __{} uchar *map{};", space, id) : "";
        fields += object.cellWords != 0 ? fmt::format(" __{} ulong *cells{};", space, id) : "";
        fields += isCalledKernelsLocal(rewriter, object) ? fmt::format(" __local void *local{};", id) : "";
    }
    return fields;
}

}  // namespace clcheck
