#include <bit>

#include "instrument/analysis/shadow_plan.hpp"
#include "instrument/analysis/value_types.hpp"
#include "instrument/checks/checks.hpp"
#include "instrument/checks/race/race_sites.hpp"
#include "instrument/rewrite/kernel_entry.hpp"
#include "instrument/runtime_text.hpp"
#include "runtime/layout.h"

namespace clcheck {
namespace {

bool hasCells(const KernelPlan& plan, AddressSpace space) {
    for (unsigned id = 0; id < plan.objects.size(); ++id) {
        if (plan.objects[id].cellWords != 0 && shadowSpace(plan.objects[id]) == space) {
            return true;
        }
    }
    return false;
}

/// The runtime's functions for the cells of one address space.
std::string runtimeFor(const KernelPlan& plan, AddressSpace space) {
    const bool isLocal = space == AddressSpace::Local;
    const Specialization& launch = plan.request.specialization;
    // Screening on a CPU does without atomics. It can miss two accesses that are nanoseconds apart, and invents
    // nothing.
    const bool isPlain = plan.request.device.runsGroupsSerially && (isLocal || launch.pass == Pass::Screen);
    const std::map<std::string_view, std::string> macros{
        {"CLC_TOUCH", fmt::format("clc_touch_{}", nameOf(space))},
        {"CLC_TOUCH_CELL", fmt::format("clc_touch_cell_{}", nameOf(space))},
        {"CLC_TOUCH_COPIES", fmt::format("clc_touch_copies_{}", nameOf(space))},
        {"CLC_CELLS", isLocal && !launch.spillsLocalCells ? "__local" : "__global"},
        {"CLC_IS_LOCAL", isLocal ? "true" : "false"},
        {"CLC_REPLACE", isPlain ? "CLC_STORE_CELL" : "atom_cmpxchg"},
        {"CLC_EXCHANGE", "atomic_xchg"},
        {"CLC_PUBLISH", isPlain ? "(void)0" : "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"}};
    std::string text;
    for (const auto& [name, value] : macros) {
        text += fmt::format("#undef {0}\n#define {0} {1}\n", name, value);
    }
    return text + std::string(embedded::raceTouchRuntime) + std::string(embedded::raceAccessRuntime);
}

class RaceCheck : public Observer {
public:
    explicit RaceCheck(Rewriter& owner) : Observer(owner), sites_(owner) {}

    void onRead(Read& read) override {
        if (!read.isPartOfUpdate) {
            touch(read.steps, read.place, read.kind, read.kind == AccessKind::Atomic ? CLC_ATOMIC : CLC_READ, "");
        }
    }

    void onWrite(Write& write) override {
        const unsigned plain = write.isPartOfUpdate ? CLC_MIXED : CLC_WRITE;
        touch(write.steps, write.place, write.kind, write.kind == AccessKind::Atomic ? CLC_ATOMIC : plain, write.value);
    }

    void afterBarrier(const clang::CallExpr* barrier, const std::string& flags, Steps& steps) override {
        const bool followsLocal = hasCells(rewriter.plan, AddressSpace::Local);
        const bool followsGlobal = hasCells(rewriter.plan, AddressSpace::Global);
        if (!followsLocal && !followsGlobal) {
            return;
        }
        const unsigned full = rewriter.addSite({.rule = Rule::TooManyBarriers}, barrier);
        if (followsLocal) {
            steps.add(onlyIf(flags + " & CLK_LOCAL_MEM_FENCE",
                             fmt::format("clc_advance(clc, &clc->local_clock, true, {})", full)));
        }
        if (followsGlobal) {
            steps.add(fmt::format("clc_advance(clc, &clc->global_clock, {} & CLK_GLOBAL_MEM_FENCE, {})", flags, full));
        }
    }

    void setUp(KernelEntry& entry) override {
        using Role = KernelEntry::Role;
        if (hasSites()) {
            entry.field("clc_clock", "global_clock");
            entry.field("clc_clock", "local_clock");
            entry.line(fmt::format("clc_start_clocks(clc, {})", entry.parameter(Role::WorkItemBits, "uint ")));
        }
        for (unsigned id = lostObject + 1; id < rewriter.objects.size(); ++id) {
            const Object& object = rewriter.objects[id];
            if (const auto& stretch = object.ownStretch) {
                entry.field("size_t", fmt::format("own_start{}", id), stretch->start);
                entry.field("size_t", fmt::format("own_size{}", id),
                            fmt::format("({}) ? {} : 0", stretch->isDistinct, stretch->size));
            } else if (object.cellWords != 0 && object.space != AddressSpace::Local) {
                entry.field("__global ulong *", fmt::format("cells{}", id),
                            entry.pointerParameter(Role::Cells, Role::CellOffset, "__global ulong *", id));
            }
        }
        setUpLocalCells(entry);
    }

    void addDefinitions(std::string& text) const override { text += hasSites() ? embedded::raceClockRuntime : ""; }

    void addRuntime(std::string& text) const override {
        if (!hasSites()) {
            return;
        }
        text += rewriter.isScreening() ? "" : sites_.traitsFunction();
        text += std::string(embedded::raceCellRuntime) + std::string(embedded::raceRuntime);
        for (const AddressSpace space : {AddressSpace::Local, AddressSpace::Global}) {
            text += hasCells(rewriter.plan, space) ? runtimeFor(rewriter.plan, space) : "";
        }
    }

private:
    [[nodiscard]] bool hasSites() const { return !rewriter.result.raceSites.empty(); }

    void setUpLocalCells(KernelEntry& entry) {
        const bool spills = rewriter.plan.request.specialization.spillsLocalCells;
        std::vector<std::pair<std::string, std::string>> blocks;
        std::string total = "0";
        for (unsigned id = lostObject + 1; id < rewriter.objects.size(); ++id) {
            const Object& object = rewriter.objects[id];
            if (object.cellWords == 0 || object.space != AddressSpace::Local) {
                continue;
            }
            const std::string words = fmt::format("{} * {}", entry.granulesOf(id, object.granule), object.cellWords);
            if (spills) {
                blocks.emplace_back(fmt::format("cells{}", id), total);
                total += " + " + words;
            } else {
                entry.localField("__local ulong *", fmt::format("cells{}", id), words);
            }
        }
        rewriter.result.spillsLocalCells = !blocks.empty();
        const std::string start =
            blocks.empty() ? "" : entry.parameter(KernelEntry::Role::SpilledCells, "__global ulong *");
        for (const auto& [name, before] : blocks) {
            entry.field("__global ulong *", name,
                        fmt::format("{} + clc_group_number() * (size_t)({}) + {}", start, total, before));
        }
    }

    /// The arguments by which the runtime hashes a written value. Its padding holds anything, so a copy has none.
    std::string hashArguments(Steps& steps, const Place& place, const std::string& value, const std::string& shift) {
        const std::string copy = rewriter.hold(steps, place.type, value);
        const std::string bytes = "(__private uchar *)&" + copy;
        for (const auto& [start, size] : paddingOf(rewriter.context, place.type)) {
            steps.add(fmt::format("clc_mark_private({} + {}, {}, false)", bytes, start, size));
        }
        if (place.laneSize != 0) {
            unsigned lanes = 0;
            for (const unsigned lane : place.lanes) {
                lanes = lanes * 17 + lane + 1;
            }
            return fmt::format("{}, 0, {}, {}u", bytes, sizeOf(rewriter.context, place.type), lanes);
        }
        // vstore_half stores fewer bytes than its value has.
        const auto element = rewriter.elementType(place.type);
        const std::uint64_t scale =
            element ? std::max<std::uint64_t>(element->lanes * sizeOf(element->scalar) / place.size, 1) : 1;
        return fmt::format("{0}, {1} << {2}, {1} << {2}, 0", bytes, scale, shift);
    }

    void touch(Steps& steps, const Place& place, AccessKind kind, unsigned kinds, const std::string& value) {
        const Origin& origin = place.origin;
        std::map<AddressSpace, std::vector<unsigned>> followed;
        for (const unsigned id : origin.targets.objects) {
            const Object& object = rewriter.objects[id];
            if (object.ownStretch) {
                const std::string isOwn = fmt::format("clc_inside({0} - clc->own_start{1}, {2}, clc->own_size{1})",
                                                      origin.offset.text(), id, place.size);
                steps.add(onlyIf(origin.isAmong({id}), fmt::format("clc->may_race |= !{}", isOwn)));
            }
            // A copy outlasts the phase that starts it.
            const bool isQuietPhase = object.space == AddressSpace::Local && !object.hasAsyncAccess &&
                                      !rewriter.plan.localWrites.contains({id, rewriter.plan.phases.of(place.at)});
            if (object.cellWords != 0 && !isQuietPhase) {
                followed[shadowSpace(object)].push_back(id);
            }
        }
        for (const auto& [space, ids] : followed) {
            const std::string shift = origin.choose(
                ids, [&](unsigned id) { return std::to_string(std::countr_zero(rewriter.objects[id].granule)); });
            const std::string arguments = fmt::format(
                "clc, {}(clc->{}_clock), {}, {}, {}, {}, {}, {}, {}, {}, {}", place.isAsyncCopy ? "clc_copier" : "",
                nameOf(space), origin.choose(ids, [](unsigned id) { return fmt::format("clc->cells{}", id); }),
                origin.choose(ids, [&](unsigned id) { return std::to_string(rewriter.objects[id].cellWords); }), shift,
                origin.object, origin.offset.text(), place.size, kinds, sites_.add(place, kind, kinds),
                place.isAsyncCopy);
            const std::string hashing = kinds == CLC_WRITE ? hashArguments(steps, place, value, shift) : "0, 0, 0, 0";
            steps.add(
                onlyIf(origin.isAmong(ids), fmt::format("clc_touch_{}({}, {})", nameOf(space), arguments, hashing)));
            std::vector<unsigned> copied;
            std::ranges::copy_if(ids, std::back_inserter(copied),
                                 [&](unsigned id) { return rewriter.objects[id].hasAsyncAccess; });
            if (!copied.empty()) {
                steps.add(
                    onlyIf(origin.isAmong(copied), fmt::format("clc_touch_copies_{}({})", nameOf(space), arguments)));
            }
        }
    }

    RaceSites sites_;
};

}  // namespace

std::unique_ptr<Observer> checkRaces(Rewriter& rewriter) {
    return std::make_unique<RaceCheck>(rewriter);
}

}  // namespace clcheck
