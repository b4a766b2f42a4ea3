#include <fmt/core.h>

#include "core/support/text.hpp"
#include "diagnose/advice/advice.hpp"
#include "diagnose/faults/addressed_messages.hpp"
#include "diagnose/faults/messages.hpp"
#include "runtime/layout.h"

namespace clcheck {
namespace {

/// One of the two accesses of a race.
struct Party {
    AccessKind kind = AccessKind::Read;
    Location location;
    std::uint64_t group = 0;
    std::optional<std::uint64_t> localId;  ///< Equal to the group's size for an async copy.
    bool isVolatile = false;
};

class RaceReader {
public:
    RaceReader(const FaultContext& context, bool isLocal)
        : context_(context), size_(context.groupSize), isLocal_(isLocal) {
        for (std::uint64_t& side : size_) {
            side = std::max<std::uint64_t>(side, 1);
        }
    }

    /// From a site, below the number of a work-item.
    [[nodiscard]] Party partyOf(std::uint64_t word) const {
        const RaceSite& site = context_.source.raceSites.at(word & UINT32_MAX);
        const std::uint64_t who = word >> 32U;
        Party party{site.kind, site.location, isLocal_ ? reportersGroup() : who / (groupItems() + 1)};
        party.isVolatile = site.isVolatile;
        if (site.isAsyncCopy || who != CLC_UNKNOWN_ITEM) {
            party.localId = site.isAsyncCopy ? groupItems() : who % (groupItems() + 1);
        }
        return party;
    }

    [[nodiscard]] std::optional<WorkItem> globalIdOf(const Party& party) const {
        if (!party.localId || *party.localId == groupItems()) {
            return std::nullopt;
        }
        WorkItem id{};
        std::uint64_t group = party.group;
        std::uint64_t local = *party.localId;
        for (std::size_t axis = 0; axis < id.size(); ++axis) {
            id[axis] = context_.launch.offset[axis] + group % groupsAlong(axis) * size_[axis] + local % size_[axis];
            group /= groupsAlong(axis);
            local /= size_[axis];
        }
        return id;
    }

    [[nodiscard]] std::string nameOf(const Party& party) const {
        const auto id = globalIdOf(party);
        const auto& global = context_.launch.global;
        if (!id) {
            return party.localId ? "an async copy" : "another work-item";
        }
        if (global[2] > 1) {
            return fmt::format("work-item ({}, {}, {})", (*id)[0], (*id)[1], (*id)[2]);
        }
        return global[1] > 1 ? fmt::format("work-item ({}, {})", (*id)[0], (*id)[1]) : "work-item " + grouped((*id)[0]);
    }

private:
    [[nodiscard]] std::uint64_t groupItems() const { return size_[0] * size_[1] * size_[2]; }
    [[nodiscard]] std::uint64_t groupsAlong(std::size_t axis) const {
        return (context_.launch.global[axis] + size_[axis] - 1) / size_[axis];
    }

    [[nodiscard]] std::uint64_t reportersGroup() const {
        std::uint64_t item = context_.record.workItem & INT32_MAX;
        std::uint64_t group = 0;
        std::uint64_t stride = 1;
        for (std::size_t axis = 0; axis < size_.size(); ++axis) {
            group += item % context_.launch.global[axis] / size_[axis] * stride;
            item /= context_.launch.global[axis];
            stride *= groupsAlong(axis);
        }
        return group;
    }

    const FaultContext& context_;
    std::array<std::uint64_t, 3> size_;
    bool isLocal_;
};

struct Conflict {
    Rule rule;
    const char* reason;
    const char* help = "";
};

Conflict conflictOf(std::uint64_t conflict, bool isLocal, bool isImage) {
    if (isImage && conflict == CLC_RACE_UNORDERED) {
        return {Rule::RaceInGroup, "no barrier with an image fence lies between them",
                "write to a second image; only `barrier(CLK_IMAGE_MEM_FENCE)` orders pixels, and only within a group"};
    }
    switch (conflict) {
        case CLC_RACE_IN_SUB_GROUP:
            return {Rule::RaceInSubGroup, "they are in one sub-group, and no `sub_group_barrier` fences them apart",
                    isLocal ? "a sub-group need not run in lockstep; put `sub_group_barrier(CLK_LOCAL_MEM_FENCE)` "
                              "between the two accesses"
                            : ""};
        case CLC_RACE_SCOPE:
            return {Rule::RaceAtomicScope, "the scope of an atomic is too small to hold both"};
        case CLC_RACE_ACROSS_GROUPS:
            return {Rule::RaceAcrossGroups, "they are in different groups, and barriers do not reach across groups"};
        case CLC_RACE_COPY_PENDING:
            return {Rule::RaceCopyPending, "no wait for the copy lies between them"};
        case CLC_RACE_LOCAL_FENCE:
            return {Rule::RaceLocalFence, "only a local fence lies between them"};
        case CLC_RACE_USED_ATOMIC_READ:
            return {Rule::RaceAtomicRead, "the read is not atomic, and its value reaches an output"};
        case CLC_RACE_USED_SAME_VALUE:
            return {
                Rule::RaceSameValue,
                "all writers store one value, but nothing orders the read with them, and its value reaches an output"};
        case CLC_RACE_ATOMIC_READ:
            return {Rule::RaceAtomicRead, "the read is not atomic"};
        case CLC_RACE_SAME_VALUE:
            return {Rule::RaceSameValue, "nothing orders them, though all writers store one value"};
        case CLC_RACE_OTHER_LANES:
            return {Rule::RaceOtherLanes, "they name different lanes, but a device may write the whole vector"};
        case CLC_RACE_TEST_AND_SET:
            return {Rule::RaceTestAndSet, "the test and the store are not one step"};
        case CLC_RACE_HANDSHAKE:
            return {Rule::RaceHandshake, "no barrier orders them"};
        default:
            return isLocal ? Conflict{Rule::RaceInGroup, "no barrier with a local fence lies between them",
                                      "put `barrier(CLK_LOCAL_MEM_FENCE)` between the two accesses, or use atomics"}
                           : Conflict{Rule::RaceInGroup, "no barrier lies between them"};
    }
}

/// What code of OpenCL 1.x and 2.0 counts on in place of a barrier, where it seems to.
void addHelpForIdioms(Finding& finding, const FaultContext& context, const Party& first, const Party& second) {
    constexpr std::uint64_t widestLockstep = 64;
    if (finding.rule == Rule::RaceInGroup && first.isVolatile && second.isVolatile && first.localId && second.localId &&
        *first.localId / widestLockstep == *second.localId / widestLockstep) {
        finding.help += "; `volatile` orders nothing, and within a sub-group a `sub_group_barrier` is enough";
    } else if (finding.rule == Rule::RaceAcrossGroups && context.source.usesAtomics &&
               first.location != second.location) {
        finding.help += "; an atomic hands data on only with release and acquire order and `memory_scope_device`";
    }
}

}  // namespace

void describeCopyNotAwaited(Finding& finding, const Site& site, const FaultContext& /*context*/) {
    finding.message = fmt::format("the kernel ends without waiting for this `{}`", site.operation);
}

void describeInvalidEvent(Finding& finding, const Site& /*site*/, const FaultContext& context) {
    finding.message = fmt::format("event {} of this `wait_group_events` belongs to no copy", context.record.values[0]);
}

void describeReleasedEvent(Finding& finding, const Site& /*site*/, const FaultContext& context) {
    finding.message =
        fmt::format("event {} of this `wait_group_events` was released by an earlier wait", context.record.values[0]);
}

void describeImageNotFenced(Finding& finding, const Site& /*site*/, const FaultContext& context) {
    finding.object = context.object(context.record.values[1]).name;
    finding.message = fmt::format("read {} after writing it, with no image fence between, so it may get the old colour",
                                  namePixel(context, context.record.values[1], context.record.values[0]));
}

void describeRestrictAliased(Finding& finding, const Site& site, const FaultContext& context) {
    const MemoryObject& own = context.object(context.record.values[1]);
    const MemoryObject& other = context.object(context.record.values[2]);
    finding.object = own.name;
    finding.message = fmt::format(
        "`{}` and `{}` are bound to one buffer despite `restrict`: the launch changes {}, and also touches it through "
        "`{}`",
        own.name, other.name, namePartInLaunch(context, own, context.record.values[0], site.limit), other.name);
    const MemoryObject& later = own.parameter > other.parameter ? own : other;
    const MemoryObject& earlier = own.parameter > other.parameter ? other : own;
    finding.origin = originOf(Mistake::RestrictAliased, later.location, {}, {earlier.name, later.name});
}

void describePartialSubGroup(Finding& finding, const Site& site, const FaultContext& context) {
    finding.message = fmt::format("`{}` is undefined in a partial sub-group, and this one has {} of {} work-items",
                                  site.operation, context.record.values[0], context.record.values[1]);
}

void describeGroupArguments(Finding& finding, const Site& site, const FaultContext& context) {
    finding.message = fmt::format("argument {} of this `{}` differs between the work-items of a {}",
                                  context.record.values[0] + 1, site.operation, teamOf(site));
    if (site.operation.ends_with("broadcast")) {
        finding.help = "a broadcast has one source for all; a shuffle lets each work-item name its own";
    } else if (site.operation.ends_with("rotate")) {
        finding.help = "a rotation has one distance for all; a shuffle lets each work-item name its own source";
    } else if (site.operation.starts_with("intel_")) {
        finding.help = "give the start of the whole block; the function adds each work-item's own offset";
    }
}

Finding describeRace(const FaultContext& context) {
    const auto [where, otherAccess, ownAccess] = context.record.values;
    const std::uint64_t conflict = where >> 60U;
    const std::uint64_t id = (where >> 44U) & 0xffffU;
    const MemoryObject& object = context.object(id);
    const bool isLocal = object.space == AddressSpace::Local;
    const RaceReader reader(context, isLocal);
    Party first = reader.partyOf(ownAccess);
    Party second = reader.partyOf(otherAccess);
    if (ownAccess >> 32U == otherAccess >> 32U && reader.globalIdOf(second)) {
        second.localId.reset();
    }
    const Location& location =
        context.source.raceSites.at((context.record.slot - context.source.sites.size()) / 2).location;
    if (second.location == location && (first.location != location || first.kind == AccessKind::Read)) {
        std::swap(first, second);
    }
    const Conflict cause = conflictOf(conflict, isLocal, id >= firstImageObject);
    const std::uint64_t offset = where & ((1ULL << 44U) - 1);
    const std::string part = id >= firstImageObject ? namePixel(context, id, offset)
                                                    : namePartInLaunch(context, object, offset, object.granule);
    Finding finding = findingOf(cause.rule, location, {}, cause.help);
    finding.race = {{reader.nameOf(first), first.kind, first.location},
                    {reader.nameOf(second), second.kind, second.location},
                    part,
                    cause.reason};
    finding.severity = conflict < CLC_RACE_FIRST_WARNING ? Severity::Error : Severity::Warning;
    finding.count = context.record.count;
    finding.workItem = reader.globalIdOf(first);
    finding.object = object.name;
    finding.notes = {{fmt::format("{} {} it here", reader.nameOf(second), verbOf(second.kind)), second.location}};
    adviseOnRace(finding, context, id, first.location, second.location);
    addHelpForIdioms(finding, context, first, second);
    finding.message = raceInWords(*finding.race);
    return finding;
}

}  // namespace clcheck
