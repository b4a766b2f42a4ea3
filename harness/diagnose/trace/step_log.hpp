#pragma once

#include <deque>
#include <set>

#include "core/results/trace.hpp"
#include "diagnose/trace/history.hpp"

namespace clcheck::trace {

/// A range of one worker's steps.
struct Window {
    Moment first;
    std::uint32_t size = 0;
};

/// A series of launches that can be run again to see what chosen workers do, and all that has been seen of it.
class StepLog {
public:
    StepLog() = default;
    virtual ~StepLog() = default;
    StepLog(const StepLog&) = delete;
    StepLog& operator=(const StepLog&) = delete;

    [[nodiscard]] const TracedLaunch& launchOf(std::uint32_t worker) const;
    /// The store at this moment. Empty until it is fetched, and also after that if the worker went another way then.
    [[nodiscard]] std::optional<Step> storeAt(Moment moment) const;
    /// Whether fetching it would tell more.
    [[nodiscard]] bool lacks(Moment moment) const;
    /// Runs the launches again, and logs what leads up to these moments, for as many workers as one run can take.
    /// False, without a run, when nothing is lacking or the time for runs is spent.
    bool fetch(const std::set<Moment>& moments);
    /// Always runs.
    const History& fetch(Window window);

    /// The writes and copies by which what a load reads has come from `store`, which may be none. The latest comes
    /// first.
    [[nodiscard]] virtual std::vector<TraceStep> transfersTo(Step load, Moment store) const = 0;

    static constexpr std::size_t mostWorkers = 2048;
    static constexpr std::uint32_t mostRecords = 1 << 20;

protected:
    /// The windows are in the order of their workers, one for each. Gives each history to `keep`.
    virtual void replay(const std::vector<Window>& windows) = 0;
    [[nodiscard]] virtual bool hasTimeLeft() const = 0;
    void keep(History history);

    std::deque<TracedLaunch> launches;

private:
    std::multimap<std::uint32_t, History> histories_;
    std::multimap<std::uint32_t, Window> fetched_;
};

}  // namespace clcheck::trace
