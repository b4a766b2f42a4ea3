#include "diagnose/explain/regions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/text.hpp"
#include "diagnose/explain/wording.hpp"

namespace clcheck::explain {
namespace {

/// Of the mismatches in the region. 0 unless it is nearly all of them.
double shareUntouched(const Evidence& evidence, const Mismatches& mismatches, const Region& region) {
    std::size_t inside = 0;
    std::size_t untouched = 0;
    mismatches.forEach([&](std::size_t index) {
        if (region.contains(index / evidence.scalarsPerCell)) {
            ++inside;
            untouched += evidence.isUntouched(index) ? 1 : 0;
        }
    });
    return 10 * untouched > 9 * inside ? static_cast<double>(untouched) / static_cast<double>(inside) : 0;
}

std::optional<Region> tightestRegion(const Evidence& evidence, const Mismatches& mismatches) {
    std::optional<Region> tightest;
    for (const auto locate : {locateFirstGroup, locateTail, locateBorder}) {
        std::optional<Region> region = locate(evidence, mismatches);
        // The same rows are a tail if the launch stopped before them, and a border if it wrote them.
        if (region && (!tightest || region->cells < tightest->cells ||
                       (region->cells == tightest->cells && shareUntouched(evidence, mismatches, *region) == 0))) {
            tightest = std::move(region);
        }
    }
    return tightest;
}

std::optional<Explanation> explainByRegion(const Evidence& evidence, const Mismatches& mismatches) {
    std::optional<Region> region = mismatches.empty() ? std::nullopt : tightestRegion(evidence, mismatches);
    if (!region) {
        return std::nullopt;
    }
    const auto isInside = [&](std::size_t index) { return region->contains(index / evidence.scalarsPerCell); };
    const bool isAll = mismatches.size() == evidence.all.size();
    const std::size_t inside = mismatches.countIf(isInside);
    const std::size_t allInside = isAll ? inside : evidence.all.countIf(isInside);
    // A place that is full of mismatches with another explanation is no fault of its own.
    if (inside == 0 || 10 * inside < 9 * allInside) {
        return std::nullopt;
    }
    Explanation& claim = region->claim;
    claim.share = evidence.shareOf(allInside);
    if (!claim.message.empty()) {
        return claim;
    }
    const std::size_t outside = mismatches.size() - inside;
    claim.summary.insert(0, outside == 0 ? "" : "nearly ");
    std::string advice = region->otherwise;
    if (const double share = shareUntouched(evidence, mismatches, *region); share > 0) {
        const std::string part = share == 1 ? "" : percentText(share) + " of ";
        advice = evidence.initial == nullptr ? "nothing wrote " + part + "them"
                                             : (share == 1 ? "they" : part + "them") + " still hold their input";
        advice += ", " + region->ifUntouched;
    }
    claim.message =
        fmt::format("{}the mismatches{} keep to {}; {}", outside == 0 ? "" : "all but " + grouped(outside) + " of ",
                    isAll ? "" : " that nothing above explains", region->place, advice);
    return claim;
}

}  // namespace

std::optional<Explanation> regionBeside(const std::vector<Explanation>& found, const Evidence& evidence) {
    // These spare the first row or spoil an edge by themselves.
    const auto shapesRegion = [](const Explanation& other) { return other.id == "row-pitch" || other.id == "shifted"; };
    if (std::ranges::any_of(found, shapesRegion)) {
        return std::nullopt;
    }
    auto region = explainByRegion(evidence, evidence.all);
    // One fault may keep to a region while another is everywhere.
    return !region && !found.empty() ? explainByRegion(evidence, evidence.open) : region;
}

}  // namespace clcheck::explain
