#include <algorithm>
#include <string_view>
#include <tuple>
#include <unordered_set>

#include "reports/patches.hpp"

namespace clcheck {
namespace {

enum class PatchUrgency { FaultyOverview, Landmark, CleanOverview, FaultyDetail, CleanDetail };

PatchUrgency urgencyOf(const OutputComparison& output, std::size_t position) {
    if (output.mismatches + output.excerpt->unwritten == 0) {
        return position == 0 ? PatchUrgency::CleanOverview : PatchUrgency::CleanDetail;
    }
    if (position == 0) {
        return PatchUrgency::FaultyOverview;
    }
    return position <= output.excerpt->landmarks.size() ? PatchUrgency::Landmark : PatchUrgency::FaultyDetail;
}

}  // namespace

void fitPatchesInto(std::size_t budget, std::vector<RunResult>& runs) {
    std::vector<std::vector<Patch>*> lists;
    // Ordering by position within an urgency gives each output its turn; runs that failed go first in each round.
    std::vector<std::tuple<PatchUrgency, std::size_t, bool, std::size_t>> queue;
    for (RunResult& run : runs) {
        for (OutputComparison& output : run.outputs) {
            for (std::size_t position = 0; position < output.excerpt->patches.size(); ++position) {
                queue.emplace_back(urgencyOf(output, position), position, run.verdict != Verdict::Fail, lists.size());
            }
            lists.push_back(&output.excerpt->patches);
        }
    }
    std::sort(queue.begin(), queue.end());

    std::vector<std::size_t> kept(lists.size());
    std::unordered_set<std::string_view> stored;
    for (const auto& [urgency, position, passed, list] : queue) {
        const Patch& patch = (*lists[list])[position];
        const std::array<std::string_view, 3> streams{patch.expected, patch.actual, patch.states};
        std::size_t cost = 0;
        for (const std::string_view stream : streams) {
            cost += stored.contains(stream) ? 0 : stream.size();
        }
        if (kept[list] == position && cost <= budget) {
            budget -= cost;
            stored.insert(streams.begin(), streams.end());
            ++kept[list];
        }
    }
    for (std::size_t list = 0; list < lists.size(); ++list) {
        lists[list]->resize(kept[list]);
    }
}

}  // namespace clcheck
