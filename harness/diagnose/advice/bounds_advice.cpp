#include <fmt/core.h>

#include "core/support/text.hpp"
#include "diagnose/advice/advice.hpp"
#include "diagnose/advice/source_queries.hpp"

namespace clcheck {
namespace {

/// An access that has missed its array.
struct Miss {
    const FaultContext& context;
    const AccessSketch* access;
    const IndexFacts* index;
    std::int64_t element;
    std::uint64_t extent;

    [[nodiscard]] bool isJustPastEnd() const { return element >= 0 && static_cast<std::uint64_t>(element) == extent; }
};

std::uint64_t workItemsOf(const LaunchSizes& launch) {
    return launch.global[0] * launch.global[1] * launch.global[2];
}

bool blameInclusiveBound(Finding& finding, const Miss& miss) {
    if (miss.access == nullptr || !miss.access->inclusiveBound || !miss.isJustPastEnd()) {
        return false;
    }
    const Quote& test = *miss.access->inclusiveBound;
    blameAlone(finding, originOf(Mistake::InclusiveBound, test.location, finding.object, {test.text}));
    finding.help = "indices end at one less than the count, so an index that equals the count must not get through";
    return true;
}

void blameIndex(Finding& finding, const Miss& miss) {
    if (adviseOnRepeatedOffset(finding, miss.access) || blameInclusiveBound(finding, miss) || miss.index == nullptr) {
        return;
    }
    const bool goesBelow = miss.element < 0 && miss.access->subtraction;
    finding.origin =
        originOf(Mistake::IndexOutside, goesBelow ? miss.access->subtraction->location : miss.index->computed,
                 finding.object, {miss.index->text});
    if (finding.help.empty()) {
        finding.help = miss.access->writes
                           ? "correct the index, or skip the store where the index is outside"
                           : "correct the index; at an edge, clamp it, or test it and take another value";
    }
}

/// Says so when the launch, rather than the index, is what reaches past the buffer.
bool blameLaunch(Finding& finding, const Miss& miss, std::uint64_t perAccess) {
    const LaunchSizes& launch = miss.context.launch;
    const std::uint64_t items = workItemsOf(launch);
    const std::uint64_t accesses = (miss.extent + perAccess - 1) / perAccess;
    if (accesses == 0 || items <= accesses || miss.context.record.workItem + std::uint64_t{1} < accesses) {
        return false;
    }
    const std::uint64_t group = launch.local ? (*launch.local)[0] * (*launch.local)[1] * (*launch.local)[2] : 1;
    const bool isFlat = items == launch.global[0];
    std::string size;
    if (items % accesses == 0 && items - accesses >= group) {
        size = fmt::format("has {} work-items, {} times the buffer's size", grouped(items), grouped(items / accesses));
    } else {
        const bool isRounded = launch.local && (items - accesses < group || !isFlat);
        size = fmt::format("{} {} work-items, and the extra ones are unguarded", isRounded ? "is rounded up to" : "has",
                           grouped(items));
    }
    finding.message += "; the launch " + size;
    const bool hasId = miss.access != nullptr && miss.access->idQuery;
    finding.origin =
        originOf(Mistake::UnguardedIds, hasId ? miss.access->idQuery->location : finding.location, finding.object);
    finding.help = miss.context.source.facts.syncPoints.empty()
                       ? "launch one work-item per element, and guard the rest with a test such as "
                         "`if (id >= count) return;`"
                       : "guard each access, as in `id < count ? in[id] : 0` and `if (id < count) out[id] = ...`; the "
                         "extra work-items must stay, since the whole group must reach each barrier";
    return true;
}

/// Whether the kernel counts in the host's elements, while its pointer steps in larger ones.
bool blameWidePointer(Finding& finding, const Miss& miss, const MemoryObject& object) {
    const auto host = miss.context.hostTypeOf(object);
    if (!host || host->size() >= object.element.size || miss.element < 0) {
        return false;
    }
    const std::uint64_t hostCount = miss.context.sizeOf(object) / host->size();
    const auto& type = object.element.element;
    const bool isAlias = type && type->name() != object.element.spelling;
    const std::string own = fmt::format("`{}`{}", object.element.spelling, isAlias ? " (`" + type->name() + "`)" : "");
    finding.message += fmt::format("; the host gave {} of type `{}`, and a {} takes {}", counted(hostCount, "element"),
                                   host->name(), own, counted(object.element.size, "byte"));
    const bool goesById = miss.access != nullptr && miss.access->followsId && !miss.access->followsData;
    const bool scalarsDiffer = type && sizeOf(type->scalar) != sizeOf(host->scalar);
    // Hosts also keep wider data in plain bytes. An index that only just misses is then the likelier mistake.
    const bool fitsHost = goesById ? workItemsOf(miss.context.launch) >= hostCount
                                   : scalarsDiffer && !(miss.isJustPastEnd() && miss.context.record.count == 1);
    if (!fitsHost || static_cast<std::uint64_t>(miss.element) >= hostCount) {
        return false;
    }
    blameAlone(finding, originOf(Mistake::WidePointer, object.location, object.name, {host->name(), own}));
    finding.help = fmt::format("declare it with `{}` elements{}", host->name(),
                               goesById && !scalarsDiffer ? ", or launch one work-item for each " + own : "");
    return true;
}

}  // namespace

bool adviseOnRepeatedOffset(Finding& finding, const AccessSketch* access) {
    if (access == nullptr || !access->repeatedOffset) {
        return false;
    }
    const Quote& sum = *access->repeatedOffset;
    blameAlone(finding,
               originOf(sum.text == "get_group_id" ? Mistake::GroupOffsetTwice : Mistake::LocalIdTwice, sum.location));
    finding.help = "use `get_global_id` alone, or else `get_group_id` times the group's size plus `get_local_id`";
    return true;
}

void adviseOnObjectBounds(Finding& finding, const FaultContext& context, std::uint64_t object, ElementRange range) {
    const MemoryObject& memory = context.object(object);
    const AccessSketch* access = accessAt(context.source.facts, finding.location, object);
    const bool hasIndex = access != nullptr && !access->indices.empty();
    const Miss miss{context, access, hasIndex ? &access->indices.front() : nullptr, range.first,
                    context.sizeOf(memory) / memory.element.size};
    // A variable of the program is an argument of the checked kernel, but has a size of its own.
    const bool isPastArgument = memory.parameter >= 0 && memory.size == 0 && range.first >= 0;
    if (const auto& type = memory.element.element; type && type->lanes == 3 && isPastArgument) {
        finding.message += fmt::format("; a `{}` takes the room of 4 `{}`s", type->name(), nameOf(type->scalar));
        finding.help = "for packed triples take a pointer to scalars and use `vload3` and `vstore3`";
        blameAlone(finding, originOf(Mistake::PaddedTriples, memory.location, memory.name, {type->name()}));
        return;
    }
    if (isPastArgument && memory.space == AddressSpace::Local) {
        finding.notes.push_back(
            {fmt::format("the host gave `{}` {}", memory.name, counted(context.sizeOf(memory), "byte")),
             memory.location});
    } else if (isPastArgument &&
               (adviseOnRepeatedOffset(finding, miss.access) || blameWidePointer(finding, miss, memory) ||
                blameInclusiveBound(finding, miss) ||
                blameLaunch(finding, miss, static_cast<std::uint64_t>(range.last - range.first + 1)))) {
        return;
    }
    blameIndex(finding, miss);
}

void adviseOnArrayExtent(Finding& finding, const Site& site, const FaultContext& context) {
    const AccessSketch* access = accessAt(context.source.facts, finding.location, nullObject);
    if (access == nullptr) {
        return;
    }
    const auto index = std::ranges::find(access->indices, site.text, &IndexFacts::array);
    blameIndex(finding, {context, access, index == access->indices.end() ? nullptr : &*index,
                         static_cast<std::int64_t>(context.record.values[0]), site.limit});
}

}  // namespace clcheck
