// Code that never runs, work-items that do nothing, and local memory that nothing reads.

#include <fmt/core.h>

#include <algorithm>

#include "core/support/text.hpp"
#include "diagnose/suspects/short_launch.hpp"

namespace clcheck::suspects {
namespace {

class UnusedWork {
public:
    UnusedWork(Inquiry& inquiry, const SurveyedLaunch& launch)
        : inquiry_(inquiry), launch_(launch), survey_(launch.survey) {}

    void find() {
        for (const PointKind kind : {PointKind::Write, PointKind::Read}) {
            for (std::size_t point = 0; point < points().size(); ++point) {
                if (points()[point].kind == kind && !survey_.tallies[point].isReached) {
                    noteNeverRun(points()[point]);
                }
            }
        }
        for (unsigned object = 0; object < survey_.objects.size(); ++object) {
            if (survey_.objects[object].space == AddressSpace::Local) {
                noteUnreadLocal(object);
            }
        }
        noteIdleItems();
    }

private:
    [[nodiscard]] const std::vector<SurveyPoint>& points() const { return survey_.plan.points; }

    [[nodiscard]] bool runsInAnyLaunch(const SurveyPoint& access) const {
        const auto number = static_cast<std::size_t>(&access - points().data());
        return std::ranges::any_of(inquiry_.surveys, [&](const auto& entry) {
            const LaunchSurvey& other = entry.second;
            return number < other.tallies.size() && other.tallies[number].isReached &&
                   other.plan.points[number].location == access.location;
        });
    }

    /// From the lowest byte to the highest that accesses of this kind have touched, and whether there were any.
    [[nodiscard]] std::optional<Span> hullOf(unsigned object, PointKind kind) const {
        std::optional<Span> hull;
        for (std::size_t point = 0; point < points().size(); ++point) {
            const Tally& tally = survey_.tallies[point];
            if (points()[point].kind == kind && points()[point].object == object && tally.isReached) {
                hull = !hull ? tally.hull
                             : Span{std::min(hull->begin, tally.hull.begin), std::max(hull->end, tally.hull.end)};
            }
        }
        return hull;
    }

    void noteNeverRun(const SurveyPoint& access) {
        const auto guard = std::ranges::find_if(access.guards, [&](unsigned point) {
            const Tally& tally = survey_.tallies[point];
            return tally.hasHeld != tally.hasFailed;
        });
        if (guard == access.guards.end() || runsInAnyLaunch(access)) {
            return;
        }
        const SurveyPoint& condition = points()[*guard];
        const bool isOnlyOne = !hullOf(access.object, access.kind);
        // Kernels have branches for edges and options, and loops for a remainder.
        Strength strength = isOnlyOne ? Strength::Fair : Strength::Faint;
        if (survey_.storingItems == 0 || (isOnlyOne && condition.isLoop)) {
            strength = Strength::Strong;
        }
        std::vector<Note> evidence = inquiry_.valuesOf(launch_, condition.origins.parameters);
        evidence.push_back({fmt::format("{} `{}` never runs",
                                        access.kind == PointKind::Write ? "the store to" : "the read of", access.text),
                            access.location});
        evidence.push_back({"the launch has " + launch_.sizeInWords(), inquiry_.placeOf(launch_.entry)});
        Lead& lead = inquiry_.add(
            launch_.number,
            {fmt::format("`{}` is always {}, so `{}` is never {}", condition.text, survey_.tallies[*guard].hasHeld,
                         access.text, access.kind == PointKind::Write ? "stored" : "read"),
             condition.location, "the condition, or a value that it tests, may be wrong", std::move(evidence),
             strength});
        // A launch that stores nothing is on the way to no read.
        lead.relevance = survey_.storingItems == 0 ? Relevance::ReachesLastRead : lead.relevance;
    }

    void noteUnreadLocal(unsigned id) {
        const MemoryObject& object = survey_.objects[id];
        const auto stored = hullOf(id, PointKind::Write);
        const auto read = hullOf(id, PointKind::Read);
        if (!stored || (read && read->end >= stored->end)) {
            return;
        }
        const std::size_t size = std::max<std::size_t>(object.element.size, 1);
        const Part unread(Region(Span{read ? (read->end + size - 1) / size * size : stored->begin, stored->end}),
                          {0, stored->end}, size, "element");
        const SurveyPoint* store = nullptr;
        const SurveyPoint* limit = nullptr;
        for (std::size_t point = 0; point < points().size(); ++point) {
            const SurveyPoint& access = points()[point];
            const Tally& tally = survey_.tallies[point];
            if (access.kind > PointKind::Write || access.object != id || !tally.isReached) {
                continue;
            }
            store = access.kind == PointKind::Write && tally.hull.end == stored->end ? &access : store;
            const auto guard = limitOf(survey_, access, false);
            const auto condition = guard ? guard : limitOf(survey_, access, true);
            limit = limit == nullptr && access.kind == PointKind::Read && tally.hull.end == read->end && condition
                        ? &points()[*condition]
                        : limit;
        }
        if (unread.count() == 0 || store == nullptr) {
            return;
        }
        Suspect suspect{
            .message = fmt::format("a part of `{}` is stored and never read: {}", object.name, unread.inWords()),
            .location = store->location,
            .help = "a later step may leave them out, or read other elements",
            .evidence = {Note::pointingAt(store->location, "they are stored here")}};
        if (limit != nullptr) {
            suspect.location = limit->location;
            suspect.help = fmt::format("`{}` may keep out values that are needed", limit->text);
            append(suspect.evidence, inquiry_.valuesOf(launch_, limit->origins.parameters));
        }
        inquiry_.add(launch_.number, std::move(suspect));
    }

    /// One work-item often stores for its group, and a launch is rounded up to whole groups.
    void noteIdleItems() {
        const Range& range = launch_.entry.range;
        for (unsigned axis = 0; axis < range.dimensions && survey_.storingItems != 0; ++axis) {
            const Span busy = survey_.storingIds[axis];
            if (range.global[axis] - busy.end < std::max(survey_.groupSize[axis], busy.end)) {
                continue;
            }
            inquiry_.add(launch_.number,
                         {fmt::format("{} of the {} of `{}` store to no element",
                                      grouped(range.workItems() - survey_.storingItems), launch_.sizeInWords(),
                                      launch_.kernel.name),
                          inquiry_.placeOf(launch_.entry),
                          "the launch and the kernel may disagree on a size",
                          {{fmt::format("none does whose id in dimension {} is above {}", axis,
                                        grouped(range.offset[axis] + busy.end - 1)),
                            launch_.kernel.location}},
                          Strength::Faint},
                         {CallPart::GlobalSize});
        }
    }

    Inquiry& inquiry_;
    const SurveyedLaunch& launch_;
    const LaunchSurvey& survey_;
};

}  // namespace

void findUnusedWork(Inquiry& inquiry, const SurveyedLaunch& launch) {
    UnusedWork(inquiry, launch).find();
}

}  // namespace clcheck::suspects
