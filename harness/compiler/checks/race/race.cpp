#include <bit>

#include "compiler/analysis/shadow_plan.hpp"
#include "compiler/analysis/synchronization.hpp"
#include "compiler/analysis/value_types.hpp"
#include "compiler/checks/checks.hpp"
#include "compiler/checks/race/race_runtime.hpp"
#include "compiler/checks/race/race_sites.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/runtime_text.hpp"
#include "runtime/layout.h"

namespace clcheck {
namespace {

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

    void beforeBuiltin(BuiltinCall& call) override {
        if (!call.pixel) {
            return;
        }
        const bool writes = call.builtin.kind == BuiltinKind::ImageWrite;
        const Place place{.at = call.at,
                          .type = writes ? call.operands.back().type : call.type,
                          .origin = call.pixel->origin,
                          .size = 1};
        Steps steps;
        for (const unsigned id : place.origin.targets.objects) {
            if (rewriter.plan.objectOrImage(id).ownRange) {
                steps.add(onlyIf(place.origin.isAmong({id}),
                                 fmt::format("clc_suspect_race(clc, !clc_is_own_pixel({}))", call.pixel->coordinates)));
            }
        }
        touchCells(steps, place, writes ? AccessKind::Write : AccessKind::Read, writes ? CLC_WRITE : CLC_READ,
                   call.operands.back().text);
        call.steps.add(steps.empty() ? "" : onlyIf(call.pixel->isInside, steps.then("(void)0")));
    }

    void afterBarrier(const clang::CallExpr* barrier, const std::string& flags, Steps& steps) override {
        const bool followsLocal = hasCells(rewriter.plan, AddressSpace::Local);
        const bool followsGlobal = hasCells(rewriter.plan, AddressSpace::Global);
        const bool followsImages = imagesHaveCells(rewriter.plan);
        if (builtinOf(barrier).team != Team::Group || !(followsLocal || followsGlobal || followsImages)) {
            return;
        }
        const unsigned full = rewriter.addSite({.rule = Rule::TooManyBarriers}, barrier);
        const auto advanceIfFenced = [&](const char* clock, unsigned memory) {
            return onlyIf(fmt::format("{} & {}", flags, 1U << memory),
                          fmt::format("clc_advance(clc, &clc->{}_clock, true, {})", clock, full));
        };
        steps.add(followsLocal ? advanceIfFenced("local", CLC_LOCAL_MEMORY) : "");
        steps.add(followsImages ? advanceIfFenced("image", CLC_IMAGE_MEMORY) : "");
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
        if (imagesHaveCells(rewriter.plan)) {
            entry.field("clc_clock", "image_clock", "clc->global_clock");
        }
        for (const auto& [argument, image] : rewriter.plan.images) {
            if (image.cellWords != 0) {
                entry.field("__global ulong *", fmt::format("cells{}", imageObject(argument)),
                            entry.parameter(Role::ImageCells, "__global ulong *", argument));
            }
        }
        for (unsigned id = lostObject + 1; id < rewriter.objects.size(); ++id) {
            const Object& object = rewriter.objects[id];
            if (const auto& range = object.ownRange) {
                entry.field("size_t", fmt::format("own_start{}", id), range->start);
                entry.field("size_t", fmt::format("own_size{}", id),
                            fmt::format("({}) ? {} : 0", range->isDistinct, range->size));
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
        text += raceRuntimeFor(rewriter.plan);
    }

private:
    [[nodiscard]] bool hasSites() const { return !rewriter.result.raceSites.empty(); }

    static bool isImage(const Place& place) { return *place.origin.targets.objects.begin() >= firstImageObject; }

    void setUpLocalCells(KernelEntry& entry) {
        const bool spills = rewriter.plan.request.specialization.concessions.has(Concession::SpilledLocalCells);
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
        if (place.laneSize != 0 || isImage(place)) {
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
        const Provenance& origin = place.origin;
        for (const unsigned id : origin.targets.objects) {
            if (rewriter.objects[id].ownRange) {
                const std::string isOwn = fmt::format("clc_inside({0} - clc->own_start{1}, {2}, clc->own_size{1})",
                                                      origin.offset.text(), id, place.size);
                steps.add(onlyIf(origin.isAmong({id}), fmt::format("clc_suspect_race(clc, !{})", isOwn)));
            }
        }
        touchCells(steps, place, kind, kinds, value);
    }

    /// The objects with cells that the access can reach, by the space of the cells and by whether they are ledgers.
    [[nodiscard]] std::map<std::pair<AddressSpace, bool>, std::vector<unsigned>> followedBy(const Place& place) const {
        std::map<std::pair<AddressSpace, bool>, std::vector<unsigned>> followed;
        for (const unsigned id : place.origin.targets.objects) {
            const Object& object = rewriter.plan.objectOrImage(id);
            // A copy outlasts the phase that starts it.
            const bool isQuietPhase = object.space == AddressSpace::Local && !object.hasAsyncAccess &&
                                      !rewriter.plan.localWrites.contains({id, rewriter.plan.phases.of(place.at)});
            if (object.cellWords != 0 && !isQuietPhase) {
                followed[{shadowSpace(object), object.hasLedger}].push_back(id);
            }
        }
        return followed;
    }

    /// The first arguments of an access to ledgers: the kind of memory, and the scope of an atomic.
    [[nodiscard]] std::string ledgerArguments(const Place& place, AddressSpace space, AccessKind kind) const {
        const unsigned memory = space == AddressSpace::Local ? CLC_LOCAL_MEMORY : CLC_GLOBAL_MEMORY;
        return fmt::format("{}, {}", isImage(place) ? CLC_IMAGE_MEMORY : memory,
                           kind == AccessKind::Atomic ? synchronizationOf(rewriter.code, place.at).scope : 0);
    }

    void touchCells(Steps& steps, const Place& place, AccessKind kind, unsigned kinds, const std::string& value) {
        const Provenance& origin = place.origin;
        const auto objectOf = [&](unsigned id) -> const Object& { return rewriter.plan.objectOrImage(id); };
        for (const auto& [shadow, ids] : followedBy(place)) {
            const auto [space, isLedger] = shadow;
            const std::string shift =
                origin.choose(ids, [&](unsigned id) { return std::to_string(std::countr_zero(objectOf(id).granule)); });
            const std::string clock = fmt::format("{}(clc->{}_clock)", place.isAsyncCopy ? "clc_copier" : "",
                                                  isImage(place) ? "image" : nameOf(space));
            const std::string arguments =
                fmt::format("{}, {}, {}, {}, {}, {}, {}, {}, {}",
                            origin.choose(ids, [](unsigned id) { return fmt::format("clc->cells{}", id); }),
                            origin.choose(ids, [&](unsigned id) { return std::to_string(objectOf(id).cellWords); }),
                            shift, origin.object, origin.offset.text(), place.size, kinds,
                            sites_.add(place, kind, kinds), place.isAsyncCopy);
            const std::string hashing = kinds == CLC_WRITE ? hashArguments(steps, place, value, shift) : "0, 0, 0, 0";
            steps.add(onlyIf(origin.isAmong(ids),
                             fmt::format("clc_{}_{}(clc, {}, {}, {})", isLedger ? "enter" : "touch", nameOf(space),
                                         isLedger ? ledgerArguments(place, space, kind) : clock, arguments, hashing)));
            std::vector<unsigned> copied;
            std::ranges::copy_if(ids, std::back_inserter(copied),
                                 [&](unsigned id) { return objectOf(id).hasAsyncAccess; });
            if (!copied.empty()) {
                steps.add(onlyIf(origin.isAmong(copied),
                                 fmt::format("clc_touch_copies_{}(clc, {}, {})", nameOf(space), clock, arguments)));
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
