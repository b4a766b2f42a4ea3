#include "diagnose/advice/relate_findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <unordered_set>

#include "diagnose/advice/source_queries.hpp"

namespace clcheck {
namespace {

using FindingList = std::vector<Finding*>;

bool isOfOneObject(const Finding& one, const Finding& other) {
    return !one.object.empty() && one.object == other.object;
}

bool isPlainMemoryFault(const Finding& finding) {
    return finding.kind == Kind::OutOfBounds || finding.kind == Kind::Misaligned || finding.kind == Kind::Race;
}

bool haveLinesInCommon(const RacePair& one, const RacePair& other) {
    const auto [first, last] = std::minmax(one.first.location.line, one.second.location.line);
    const auto [otherFirst, otherLast] = std::minmax(other.first.location.line, other.second.location.line);
    return first <= otherLast && otherFirst <= last;
}

/// For two races that lack the same sort of thing.
bool needSameBarrier(const Origin& one, const Origin& other) {
    switch (one.mistake) {
        case Mistake::MissingBarrier:
            return one.gap && other.gap && one.gap->overlaps(*other.gap);
        case Mistake::MissingFence:
        case Mistake::PassWithoutBarrier:
        case Mistake::SkippedBarrier:
        case Mistake::RaceInStatement:
            return one.location.line == other.location.line && one.location.file == other.location.file;
        default:
            return true;
    }
}

/// Keeps the places at which one barrier serves both.
void narrowGap(Origin& shared, const Origin& other) {
    if (shared.gap && other.gap) {
        shared.location = other.gap->before < shared.gap->before ? other.location : shared.location;
        shared.gap = {std::max(shared.gap->after, other.gap->after), std::min(shared.gap->before, other.gap->before)};
    }
}

/// Sites with one object and one reason have one mistake, and so have those with one wrong index.
bool sharesMistake(const Finding& leader, const Finding& other) {
    if (leader.kind != other.kind) {
        return false;
    }
    const bool isOneObject = isOfOneObject(leader, other);
    if (!leader.origin || !other.origin) {
        const bool isApart = leader.rule == Rule::RaceInGroup && leader.race && other.race &&
                             !haveLinesInCommon(*leader.race, *other.race);
        return isOneObject && (leader.rule == Rule::RaceAcrossGroups ||
                               (leader.rule == other.rule && !leader.origin && !other.origin && !isApart));
    }
    const bool isAlike = leader.origin->isLike(*other.origin);
    if (leader.kind == Kind::OutOfBounds) {
        const Mistake mistake = leader.origin->mistake;
        const bool hasOneRemedy = mistake == other.origin->mistake &&
                                  (mistake != Mistake::IndexOutside ||
                                   (leader.access == AccessKind::Read) == (other.access == AccessKind::Read));
        return isAlike || (isOneObject && leader.fedBy.empty() && other.fedBy.empty() && hasOneRemedy);
    }
    return isOneObject && isAlike && needSameBarrier(*leader.origin, *other.origin);
}

void shareOrigins(FindingList findings) {
    std::erase_if(findings, [](const Finding* finding) { return !isPlainMemoryFault(*finding); });
    std::ranges::stable_sort(findings, {}, [](const Finding* finding) {
        return std::tuple(finding->severity != Severity::Error, finding->rule != Rule::RaceAcrossGroups);
    });
    std::vector<FindingList> groups;
    for (Finding* finding : findings) {
        const auto group = std::ranges::find_if(
            groups, [&](const FindingList& known) { return sharesMistake(*known.front(), *finding); });
        if (group != groups.end() && group->front()->origin && finding->origin) {
            narrowGap(*group->front()->origin, *finding->origin);
        }
        (group == groups.end() ? groups.emplace_back() : *group).push_back(finding);
    }
    for (const FindingList& group : groups) {
        Finding& leader = *group.front();
        if (group.size() > 1 && !leader.origin) {
            const Mistake mistake = leader.kind == Kind::Race         ? Mistake::AccessesUnordered
                                    : leader.kind == Kind::Misaligned ? Mistake::AccessesMisaligned
                                                                      : Mistake::AccessesOutside;
            leader.origin = originOf(mistake, leader.location, leader.object);
        }
        for (Finding* finding : std::span(group).subspan(1)) {
            finding->origin = finding->origin.value_or(*leader.origin);
            finding->origin->location = leader.origin->location;
            finding->origin->gap = leader.origin->gap;
        }
    }
}

/// Walks the flow graph backwards from a finding, to the nearest other findings and parameters.
class Feeders {
public:
    Feeders(const FindingList& findings, const std::vector<FlowNode>& flow) : flow_(flow) {
        std::multimap<std::pair<unsigned, unsigned>, const Finding*> byPosition;
        for (const Finding* finding : findings) {
            byPosition.emplace(std::pair(finding->location.line, finding->location.column), finding);
        }
        for (unsigned node = 0; node < flow.size(); ++node) {
            const Location& place = flow[node].location;
            for (auto [entry, end] = byPosition.equal_range({place.line, place.column}); entry != end; ++entry) {
                if (place.line != 0 && !flow[node].isParameter && entry->second->location == place) {
                    nodeOf_[entry->second] = node;
                    faulty_.insert(node);
                }
            }
        }
    }

    [[nodiscard]] std::vector<Location> of(const Finding& finding, bool isAboutValue) const {
        constexpr std::size_t mostPlaces = 16;
        constexpr std::size_t mostVisits = 2000;
        std::vector<Location> places;
        const auto own = nodeOf_.find(&finding);
        if (own == nodeOf_.end()) {
            return places;
        }
        std::vector<unsigned> queue = isAboutValue ? std::vector{own->second} : flow_[own->second].deciding;
        std::unordered_set<unsigned> seen;
        for (std::size_t next = 0; next < std::min(queue.size(), mostVisits) && places.size() < mostPlaces; ++next) {
            const FlowNode& node = flow_[queue[next]];
            if (!seen.insert(queue[next]).second) {
                continue;
            }
            if (node.isParameter || faulty_.contains(queue[next])) {
                places.push_back(node.location);
            }
            queue.insert(queue.end(), node.deciding.begin(), node.deciding.end());
            queue.insert(queue.end(), node.others.begin(), node.others.end());
        }
        return places;
    }

private:
    const std::vector<FlowNode>& flow_;
    std::map<const Finding*, unsigned> nodeOf_;
    std::unordered_set<unsigned> faulty_;
};

/// What else than a wrong address leaves memory unwritten or unordered.
bool leavesGap(const Finding& cause, const Finding& effect, const MemoryObject* object, const SourceFacts& facts) {
    if (cause.kind == Kind::BarrierDivergence) {
        return object != nullptr && object->space == AddressSpace::Local;
    }
    if (effect.kind != Kind::Uninitialized || !isOfOneObject(cause, effect)) {
        return false;
    }
    if (cause.kind == Kind::Race) {
        return true;
    }
    const AccessSketch* access =
        cause.kind == Kind::OutOfBounds ? accessAt(facts, cause.location, nullObject) : nullptr;
    return access != nullptr && access->isPlainStore();
}

void addFeeders(Finding& finding, const FindingList& findings, const Feeders& feeders, const CheckedSource& source) {
    const auto found = std::ranges::find(source.objects, finding.object, &MemoryObject::name);
    const MemoryObject* object = finding.object.empty() || found == source.objects.end() ? nullptr : &*found;
    const bool isUnwritten = finding.kind == Kind::Uninitialized;
    // Where nothing stores, no address could have been a better one.
    const bool isNeverStored =
        isUnwritten && object != nullptr && plainStoresTo(source.facts, found - source.objects.begin()).empty();
    if (!isNeverStored) {
        const bool isAboutValue = !isUnwritten && !isPlainMemoryFault(finding) && finding.kind != Kind::DivisionByZero;
        finding.fedBy = feeders.of(finding, isAboutValue);
    }
    if (!isUnwritten && finding.kind != Kind::Race) {
        return;
    }
    constexpr std::size_t mostGaps = 4;
    std::size_t gaps = 0;
    for (const Finding* other : findings) {
        // An update of what was never written races too, and needs both fixed.
        if (gaps < mostGaps && leavesGap(*other, finding, object, source.facts) && !isNeverStored) {
            finding.fedBy.push_back(other->location);
            ++gaps;
        }
    }
}

}  // namespace

void relateFindings(const std::vector<Finding*>& findings, const CheckedSource& source) {
    shareOrigins(findings);
    const Feeders feeders(findings, source.facts.flow);
    for (Finding* finding : findings) {
        finding->isInLocalMemory = std::ranges::any_of(source.objects, [&](const MemoryObject& object) {
            return object.name == finding->object && object.space == AddressSpace::Local;
        });
        if (finding->fedBy.empty()) {
            addFeeders(*finding, findings, feeders, source);
        }
    }
}

}  // namespace clcheck
