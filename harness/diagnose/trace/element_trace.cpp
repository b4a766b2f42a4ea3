#include "diagnose/trace/element_trace.hpp"

#include <fmt/core.h>

#include <queue>

#include "core/support/text.hpp"
#include "diagnose/trace/step_text.hpp"

namespace clcheck::trace {
namespace {

// Statements that are new to the trace and carry the value may fill it. Indices, conditions, and statements that
// another work-item has shown are taken only while it is short.
constexpr std::size_t mostShown = 36;
constexpr std::size_t shortTrace = 18;
constexpr std::size_t mostHiddenWorkers = 96;

/// A step that may be shown, or the moment of a store that may still have to be fetched.
struct Candidate {
    bool isMinor = false;
    unsigned cost = 0;
    std::size_t order = 0;
    std::size_t parent = 0;
    Step step;
    Moment store;
    bool carriesValue = true;
    bool isIndirect = false;  ///< Steps that are not shown lie between it and its parent.
    Step load;                ///< The one that reads the store.

    bool operator<(const Candidate& other) const {
        return std::tie(other.isMinor, other.cost, other.order) < std::tie(isMinor, cost, order);
    }
};

struct Node {
    Step step;
    std::vector<std::size_t> children;
    bool isIndirect = false;
    std::uint64_t repeats = 0;
    std::optional<Moment> unfollowed;
    Step load;
};

void addRemark(TraceStep& step, const std::string& remark) {
    step.remark += (step.remark.empty() ? "" : "; ") + remark;
}

/// Puts `more` below this depth, and gives the depth below the last of them.
unsigned append(std::vector<TraceStep>& steps, const std::vector<TraceStep>& more, unsigned depth) {
    for (const TraceStep& step : more) {
        steps.emplace_back(step).depth += depth;
    }
    return more.empty() ? depth : steps.back().depth + 1;
}

/// The order of a launch's atomics changes from run to run, so a further run could not follow it.
bool isOfOtherWorker(Step atomic, Moment store) {
    return store.worker != atomic.moment().worker && store.worker >= atomic.history->launch.firstWorker;
}

/// Chooses the steps of one element's trace among those that are fetched, nearest first.
class Pruner {
public:
    Pruner(const StepLog& stepLog, const std::vector<Moment>& writers) : stepLog_(stepLog), nodes_(1) {
        for (const Moment writer : writers) {
            push({.store = writer});
        }
        while (!queue_.empty() && size() < mostShown) {
            const Candidate next = queue_.top();
            queue_.pop();
            consider(next);
        }
    }

    [[nodiscard]] const std::set<Moment>& wanted() const { return wanted_; }

    [[nodiscard]] std::vector<TraceStep> steps() const {
        std::vector<TraceStep> steps;
        for (const std::size_t root : nodes_.front().children) {
            list(root, 0, steps);
        }
        return steps;
    }

private:
    [[nodiscard]] std::size_t size() const { return nodes_.size() - 1 + awaited_; }

    void push(Candidate candidate) {
        candidate.order = pushed_++;
        queue_.push(candidate);
    }

    void consider(Candidate next) {
        if (next.step.history == nullptr && !resolve(next)) {
            return;
        }
        const Step step = next.step;
        const std::uint32_t worker = step.moment().worker;
        if (visited_.contains(step.moment()) || (!next.carriesValue && size() >= shortTrace)) {
            return;
        }
        auto& shown = shownAt_[&step.site()];
        const auto own = shown.find(worker);
        if (!shown.empty() && own == shown.end() && !next.isMinor) {
            next.isMinor = true;
            push(next);
            return;
        }
        visited_.insert(step.moment());
        next.isMinor = false;
        if (isMereName(step)) {
            pushInputs(step, next);
        } else if (own != shown.end() || (!shown.empty() && (size() >= shortTrace || next.isIndirect))) {
            ++nodes_[(own != shown.end() ? own : shown.begin())->second].repeats;
            next.isIndirect = true;
            next.cost += own != shown.end() ? 0 : 1;
            if (next.carriesValue) {
                pushInputs(step, next);
            }
        } else if (!isKnownInput(next)) {
            shown[worker] = nodes_.size();
            nodes_[next.parent].children.push_back(nodes_.size());
            nodes_.push_back({.step = step, .isIndirect = next.isIndirect, .load = next.load});
            next = {.cost = next.cost + 1, .parent = nodes_.size() - 1, .carriesValue = next.carriesValue};
            if (step.probe().kind != ProbeKind::Load) {
                pushInputs(step, next);
                pushMinor(step.at(step.event().guard), next);
            }
        }
    }

    /// Far back, one read of each input is enough to say that the value comes from there.
    bool isKnownInput(const Candidate& next) {
        if (next.step.probe().kind != ProbeKind::Load) {
            return false;
        }
        const std::string element = elementOf(next.step);
        return !inputs_.insert(element.substr(0, element.find('['))).second && next.isIndirect;
    }

    bool resolve(Candidate& next) {
        if (next.isIndirect && !hiddenWorkers_.contains(next.store.worker)) {
            if (hiddenWorkers_.size() == mostHiddenWorkers) {
                return false;
            }
            hiddenWorkers_.insert(next.store.worker);
        }
        if (const auto store = stepLog_.storeAt(next.store)) {
            next.step = *store;
            return true;
        }
        if (stepLog_.lacks(next.store)) {
            wanted_.insert(next.store);
        }
        if (!next.isIndirect && !nodes_[next.parent].unfollowed) {
            nodes_[next.parent].unfollowed = next.store;
            ++awaited_;
        }
        return false;
    }

    void pushMinor(Step step, Candidate like) {
        like.isMinor = true;
        like.carriesValue = false;
        if (step.index != noEvent && !like.isIndirect) {
            pushSource(step, like);
        }
    }

    void pushInputs(Step step, const Candidate& like) {
        for (const Link& link : step.links()) {
            if (link.isAddress) {
                pushMinor(step.at(link.event), like);
            } else if (link.event != noEvent) {
                pushSource(step.at(link.event), like);
            }
        }
        for (const Moment store : step.updatedStores()) {
            if (!isOfOtherWorker(step, store)) {
                Candidate earlier = like;
                earlier.step = earlier.load = {};
                earlier.store = store;
                push(earlier);
            }
        }
    }

    /// A load is shown only where it is the end of the way: nothing has stored what it reads.
    void pushSource(Step step, Candidate like) {
        like.isMinor = like.isMinor || !like.carriesValue;
        like.load = {};
        const bool isLoad = step.probe().kind == ProbeKind::Load;
        const std::vector<Moment> writers = step.writers();
        if (!isLoad || (writers.empty() && step.space() != AddressSpace::Private)) {
            like.step = step;
            push(like);
        }
        like.step = {};
        like.load = step;
        for (const Moment writer : writers) {
            like.store = writer;
            push(like);
        }
        if (isLoad) {
            pushInputs(step, like);
        }
    }

    void list(std::size_t index, unsigned depth, std::vector<TraceStep>& steps) const {
        const Node& node = nodes_[index];
        if (node.load.history != nullptr) {
            depth = append(steps, stepLog_.transfersTo(node.load, node.step.moment()), depth);
        }
        const bool isLoad = node.step.probe().kind == ProbeKind::Load;
        const auto arrival = isLoad ? stepLog_.transfersTo(node.step, {}) : std::vector<TraceStep>();
        TraceStep& step = steps.emplace_back(describe(node.step));
        step.depth = depth;
        if (isLoad) {
            addRemark(step, arrival.empty() ? originOfUnstored(node.step) : "the input " + elementOf(node.step));
        }
        if (std::ranges::any_of(node.step.updatedStores(),
                                [&](Moment store) { return isOfOtherWorker(node.step, store); })) {
            addRemark(step, "what other work-items stored there before is not followed");
        }
        if (node.isIndirect) {
            addRemark(step, "further back");
        }
        if (node.repeats != 0) {
            addRemark(step, fmt::format("{}+ more like it", grouped(node.repeats)));
        }
        if (node.unfollowed) {
            const std::uint32_t worker = node.unfollowed->worker;
            addRemark(
                step,
                fmt::format("it reads what {} stored, which {}", workerText(stepLog_.launchOf(worker), worker),
                            stepLog_.lacks(*node.unfollowed) ? "is not followed" : "goes another way from run to run"));
        }
        append(steps, arrival, depth + 1);
        for (const std::size_t child : node.children) {
            list(child, depth + 1, steps);
        }
    }

    static std::string originOfUnstored(Step load) {
        const auto& buffers = load.history->launch.buffers;
        const auto view = buffers.find(load.records().front().object);
        if (view != buffers.end() ? view->second.isInput : load.space() == AddressSpace::Constant) {
            return (view != buffers.end() ? "the input " : "the constant ") + elementOf(load);
        }
        return elementOf(load) + ", which nothing has stored";
    }

    const StepLog& stepLog_;
    std::vector<Node> nodes_;  ///< The first stands for the element.
    std::priority_queue<Candidate> queue_;
    std::size_t pushed_ = 0;
    std::size_t awaited_ = 0;
    std::set<Moment> visited_;
    std::set<Moment> wanted_;
    std::set<std::string> inputs_;
    std::set<std::uint32_t> hiddenWorkers_;
    std::map<const Probe*, std::map<std::uint32_t, std::size_t>> shownAt_;  ///< The node of each worker.
};

Trace finish(const StepLog& stepLog, const StoredElement& element, std::vector<TraceStep> steps) {
    if (steps.empty() && !element.writers.empty()) {
        const Moment writer = element.writers.front();
        const TracedLaunch& launch = stepLog.launchOf(writer.worker);
        steps.push_back({.launch = launch.number,
                         .kernel = launch.kernel,
                         .workItem = launch.workItemOf(writer.worker),
                         .expression = element.name,
                         .value = element.value,
                         .remark = stepLog.lacks(writer) ? "there was no time to follow it"
                                                         : "the work-item goes another way from run to run"});
    } else if (steps.empty()) {
        steps.push_back({.expression = element.name, .value = element.value, .remark = "no launch has stored it"});
    } else if (element.writers.size() > 1) {
        addRemark(steps.front(), fmt::format("the host reads {} as {}, whose bytes come from {} stores", element.name,
                                             element.value, element.writers.size()));
    } else {
        TraceStep& store = steps.front();
        if (store.value.empty()) {
            store.value = element.value;
        } else if (store.value != element.value && !store.value.starts_with('(')) {
            addRemark(store, fmt::format("the host reads {} as {}", element.name, element.value));
        }
    }
    Trace trace{element.name};
    if (element.writers.empty()) {
        append(trace.steps, element.transfers, append(trace.steps, steps, 0));
    } else {
        append(trace.steps, steps, append(trace.steps, element.transfers, 0));
    }
    return trace;
}

}  // namespace

std::vector<Trace> traceElements(StepLog& stepLog, const std::vector<StoredElement>& elements, unsigned mostRuns) {
    for (unsigned runs = 0;; ++runs) {
        std::vector<Trace> traces;
        std::set<Moment> wanted;
        for (const StoredElement& element : elements) {
            const Pruner pruner(stepLog, element.writers);
            traces.push_back(finish(stepLog, element, pruner.steps()));
            wanted.insert(pruner.wanted().begin(), pruner.wanted().end());
        }
        if (runs == mostRuns || !stepLog.fetch(wanted)) {
            return traces;
        }
    }
}

}  // namespace clcheck::trace
