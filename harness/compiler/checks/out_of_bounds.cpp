#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"
#include "compiler/rewrite/origins.hpp"

namespace clcheck {
namespace {

bool isNarrow(const Rewriter& rewriter, const Operand& index) {
    return sizeOf(rewriter.context, index.type) <= 4 || index.range.within(intervalOf(Scalar::Int));
}

std::string checkExtent(Rewriter& rewriter, const Place& place, const Extent& extent, AccessKind kind) {
    if (extent.index.range.within({0, Wide{extent.size} - 1}) || !rewriter.isOpen(Rule::ArrayExtent, place.at)) {
        return {};
    }
    Site site = accessSite(rewriter, Rule::ArrayExtent, place, kind);
    site.text = rewriter.plan.tree.text(extent.array);
    site.limit = extent.size;
    const bool fitsWord = isNarrow(rewriter, extent.index) && extent.size <= INT32_MAX;
    const std::string condition =
        fmt::format("({}){} < {}", fitsWord ? "uint" : "ulong", extent.index.text, extent.size);
    return rewriter.require(condition, site, place.at, {extent.index.text});
}

bool isCertainlyInside(const Rewriter& rewriter, const Place& place) {
    const auto range = place.origin.offset.range();
    return range && std::ranges::all_of(place.origin.targets.objects, [&](unsigned id) {
               return range->within({0, Wide{rewriter.objects[id].size} - Wide{place.size}});
           });
}

std::string insideObject(const Rewriter& rewriter, const Place& place) {
    const Offset& offset = place.origin.offset;
    const std::string size = sizeOf(rewriter, place.origin);
    // Comparing the index itself saves a GPU its slow 64-bit arithmetic.
    if (offset.unknown.empty() && offset.terms.size() == 1 && offset.terms[0].scale > 0 && offset.constant >= 0 &&
        offset.constant + static_cast<std::int64_t>(place.size) <= offset.terms[0].scale) {
        const auto& [index, scale] = offset.terms[0];
        const std::string count =
            fmt::format("({} + {}) / {}", size, scale - offset.constant - static_cast<std::int64_t>(place.size), scale);
        if (!isNarrow(rewriter, index)) {
            return fmt::format("(size_t){} < {}", index.text, count);
        }
        return fmt::format("(uint){} < clc_at_most({}, {})", index.text, count,
                           index.range.low < 0 ? "0x80000000u" : "0xffffffffu");
    }
    return fmt::format("clc_inside({}, {}, {})", offset.text(), place.size, size);
}

void findLostOrigin(Rewriter& rewriter, Place& place) {
    Provenance& origin = place.origin;
    origin.object = rewriter.hold(place.steps, "uint", origin.object);
    origin.offset = {.unknown = rewriter.hold(place.steps, "size_t", origin.offset.text())};
    place.steps.add(onlyIf(
        origin.object + " == CLC_LOST",
        fmt::format("clc_find_origin(clc, {}, (size_t){}, false), {} = clc->result_object, {} = clc->result_offset",
                    static_cast<int>(place.space), place.address, origin.object, origin.offset.unknown)));
    if (const auto blocks = rewriter.objects.blocks(); blocks && origin.targets.objects.contains(*blocks)) {
        place.steps.add(onlyIf(origin.object + " == CLC_BLOCKS_OBJECT",
                               fmt::format("{0} = clc_place_in_blocks(clc, {0}, (size_t){1}, {2})",
                                           origin.offset.unknown, place.address, place.size)));
    }
}

std::string checkObject(Rewriter& rewriter, Place& place, AccessKind kind) {
    const bool mayBeLost = place.origin.targets.objects.contains(lostObject);
    if (mayBeLost) {
        findLostOrigin(rewriter, place);
    }
    const Provenance& origin = place.origin;
    std::string inside =
        rewriter.require(insideObject(rewriter, place), accessSite(rewriter, Rule::ObjectBounds, place, kind), place.at,
                         {origin.offset.text(), origin.object});
    const bool mayBeForeign = rewriter.pointsTo.hasForeignPointers() || place.space == AddressSpace::Generic;
    if (!mayBeLost || !mayBeForeign || place.space == AddressSpace::Private) {
        return inside;
    }
    rewriter.result.canRunTwice = false;
    const Site foreign = accessSite(rewriter, Rule::ForeignPointer, place, kind);
    return fmt::format("({} == CLC_LOST && (size_t){} >= 4096 ? ({}, true) : {})", origin.object, place.address,
                       rewriter.require("false", foreign, place.at), inside);
}

class BoundsCheck : public Observer {
public:
    using Observer::Observer;

    void onAccess(Guard& guard) override {
        Place& place = guard.place;
        std::vector<std::string> conditions;
        conditions.reserve(place.extents.size() + 1);
        for (const Extent& extent : place.extents) {
            conditions.push_back(checkExtent(rewriter, place, extent, guard.kind));
        }
        if (place.needsBounds && !place.isCheckedAhead && !place.origin.targets.objects.empty() &&
            !isCertainlyInside(rewriter, place) && rewriter.isOpen(Rule::ObjectBounds, place.at)) {
            conditions.push_back(checkObject(rewriter, place, guard.kind));
        }
        if (const std::string inside = allOf(conditions); !inside.empty()) {
            guard.conditions.push_back("clc_count_miss(clc, " + inside + ")");
        }
    }
};

}  // namespace

std::unique_ptr<Observer> checkBounds(Rewriter& rewriter) {
    return std::make_unique<BoundsCheck>(rewriter);
}

}  // namespace clcheck
