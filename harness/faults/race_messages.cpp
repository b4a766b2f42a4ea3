#include <fmt/core.h>

#include <bit>

#include "faults/messages.hpp"
#include "runtime/layout.h"
#include "support/text.hpp"

namespace clcheck {
namespace {

/// One of the two accesses of a race.
struct Party {
    AccessKind kind = AccessKind::Read;
    Location location;
    std::uint64_t group = 0;
    std::optional<std::uint64_t> localId;  ///< Equal to the group's size for an async copy.
};

class RaceReader {
public:
    RaceReader(const FaultContext& context, bool isLocal)
        : context_(context), size_(context.groupSize), isLocal_(isLocal) {
        for (std::uint64_t& side : size_) {
            side = std::max<std::uint64_t>(side, 1);
        }
    }

    [[nodiscard]] Party partyOf(std::uint64_t cell) const {
        const auto& global = context_.launch.global;
        const unsigned siteBits = context_.source.raceSiteBits;
        const unsigned itemBits = isLocal_
                                      ? CLC_LOCAL_ITEM_BITS
                                      : static_cast<unsigned>(std::bit_width(2 * global[0] * global[1] * global[2]));
        const std::uint64_t site = (cell >> CLC_SITE_SHIFT) & ((1ULL << siteBits) - 1);
        const std::uint64_t who = (cell >> (CLC_SITE_SHIFT + siteBits)) & ((1ULL << itemBits) - 1);
        return {static_cast<AccessKind>(cell & CLC_KIND_MASK), context_.source.raceSites.at(site).location,
                isLocal_ ? reportersGroup() : who / (groupItems() + 1), who % (groupItems() + 1)};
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

const char* verbOf(AccessKind kind) {
    return kind == AccessKind::Read ? "read" : (kind == AccessKind::Write ? "wrote" : "atomically updated");
}

struct Cause {
    Rule rule;
    const char* reason;
    const char* help = "";
};

Cause causeOf(std::uint64_t conflict, bool isLocal) {
    switch (conflict) {
        case CLC_RACE_ACROSS_GROUPS:
            return {Rule::RaceAcrossGroups, "they are in different groups, and barriers do not reach across groups"};
        case CLC_RACE_LOCAL_FENCE:
            return {Rule::RaceLocalFence, "only a local fence lies between them"};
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
            return isLocal ? Cause{Rule::RaceInGroup, "no barrier with a local fence lies between them",
                                   "put `barrier(CLK_LOCAL_MEM_FENCE)` between the two accesses, or use atomics"}
                           : Cause{Rule::RaceInGroup, "no barrier lies between them"};
    }
}

}  // namespace

Finding describeRace(const FaultContext& context) {
    const auto [where, otherCell, ownCell] = context.record.values;
    const std::uint64_t conflict = where >> 60U;
    const MemoryObject& object = context.object((where >> 44U) & 0xffffU);
    const bool isLocal = object.space == AddressSpace::Local;
    const RaceReader reader(context, isLocal);
    Party first = reader.partyOf(ownCell);
    Party second = reader.partyOf(otherCell);
    // Among many readers, the cell can name the one that now writes.
    if (first.group == second.group && first.localId == second.localId) {
        const bool knowsAnother = second.kind != AccessKind::Write && (otherCell & CLC_MANY_ITEMS) != 0;
        second.localId = knowsAnother ? std::optional((otherCell >> CLC_DETAIL_SHIFT) & CLC_DETAIL_MASK) : std::nullopt;
    }
    const Location& location =
        context.source.raceSites.at((context.record.slot - context.source.sites.size()) / 2).location;
    if (second.location == location && (first.location != location || first.kind == AccessKind::Read)) {
        std::swap(first, second);
    }
    const Cause cause = causeOf(conflict, isLocal);
    Finding finding = findingOf(
        cause.rule, location,
        fmt::format("{} {} {} on line {}, and {} {} it on line {}; {}", reader.nameOf(first), verbOf(first.kind),
                    namePart(object, where & ((1ULL << 44U) - 1), object.granule), first.location.line,
                    reader.nameOf(second), verbOf(second.kind), second.location.line, cause.reason),
        cause.help);
    finding.count = context.record.count;
    finding.workItem = reader.globalIdOf(first);
    finding.object = object.name;
    finding.notes = {{fmt::format("{} {} it here", reader.nameOf(second), verbOf(second.kind)), second.location}};
    return finding;
}

}  // namespace clcheck
