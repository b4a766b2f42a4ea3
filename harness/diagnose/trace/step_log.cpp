#include "diagnose/trace/step_log.hpp"

#include <algorithm>
#include <utility>

namespace clcheck::trace {
namespace {

constexpr std::uint32_t mostLanes = 16;
constexpr std::uint32_t shortestWindow = 2048;

}  // namespace

const TracedLaunch& StepLog::launchOf(std::uint32_t worker) const {
    return *std::prev(std::ranges::upper_bound(launches, worker, {}, &TracedLaunch::firstWorker));
}

std::optional<Step> StepLog::storeAt(Moment moment) const {
    std::optional<Step> best;
    for (auto [entry, end] = histories_.equal_range(moment.worker); entry != end; ++entry) {
        const Step step{&entry->second, entry->second.eventAt(moment.step)};
        if (step.index != noEvent && step.probe().kind == ProbeKind::Store && (!best || step.index > best->index)) {
            best = step;
        }
    }
    return best;
}

bool StepLog::lacks(Moment moment) const {
    const auto [begin, end] = fetched_.equal_range(moment.worker);
    return moment.worker != 0 && std::none_of(begin, end, [&](const auto& entry) {
               const auto& [first, size] = entry.second;
               // A store at the very start of a later window would have no operands.
               const std::uint64_t earliest = first.step == 0 ? 0 : first.step + size / 4;
               return moment.step >= earliest && std::uint64_t{moment.step} + mostLanes <= first.step + size;
           });
}

bool StepLog::fetch(const std::set<Moment>& moments) {
    std::map<std::uint32_t, std::uint32_t> ends;
    std::uint64_t steps = 0;
    for (const Moment moment : moments) {
        if (lacks(moment) && (ends.size() < mostWorkers || ends.contains(moment.worker))) {
            // They come in the order of their steps.
            const std::uint32_t end = std::min(moment.step, UINT32_MAX - mostLanes) + mostLanes;
            steps += end - std::exchange(ends[moment.worker], end);
        }
    }
    if (ends.empty() || !hasTimeLeft()) {
        return false;
    }
    const auto share = static_cast<std::uint32_t>(mostRecords / ends.size());
    const std::uint32_t longest = steps <= mostRecords ? mostRecords : std::max(share, shortestWindow);
    std::vector<Window> windows;
    for (const auto& [worker, end] : ends) {
        const std::uint32_t size = std::min(end, longest);
        fetched_.emplace(worker, windows.emplace_back(Window{{end - size, worker}, size}));
    }
    replay(windows);
    return true;
}

const History& StepLog::fetch(Window window) {
    replay({window});
    return std::prev(histories_.upper_bound(window.first.worker))->second;
}

void StepLog::keep(History history) {
    histories_.emplace(history.start.worker, std::move(history));
}

}  // namespace clcheck::trace
