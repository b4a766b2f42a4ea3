#include "diagnose/trace/history.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/data/array_values.hpp"
#include "runtime/trace_layout.h"

namespace clcheck::trace {
namespace {

static_assert(sizeof(Record) == CLC_RECORD_WORDS * sizeof(std::uint64_t));

std::size_t lanesOf(const Probe& probe) {
    return probe.type ? probe.type->lanes : 1;
}

std::vector<Moment> otherWritersIn(Step step) {
    std::vector<Moment> found;
    for (const Record& record : step.records()) {
        for (const Moment writer : record.writers) {
            if (writer.worker != 0 && writer != step.moment() && std::ranges::count(found, writer) == 0) {
                found.push_back(writer);
            }
        }
    }
    return found;
}

/// Goes through the records once, and keeps the latest event of each probe, variable and private byte.
class EventReader {
public:
    explicit EventReader(History& history)
        : history_(history), source_(*history.launch.source), latest_(source_.probes.size(), noEvent) {}

    void read() {
        for (std::uint32_t record = 0; record < history_.records.size();) {
            const unsigned probe = history_.records[record].probe;
            if (probe >= source_.probes.size() || record + lanesOf(source_.probes[probe]) > history_.records.size()) {
                return;
            }
            add({.probe = probe, .record = record});
            record += lanesOf(source_.probes[probe]);
        }
    }

private:
    /// The call that a function is serving. OpenCL C has no recursion.
    struct Frame {
        unsigned call = noProbe;
        int guard = noEvent;
        std::vector<std::vector<Link>> arguments;
    };

    void add(Event event) {
        const Probe& probe = source_.probes[event.probe];
        const Step step{&history_, static_cast<int>(history_.events.size())};
        event.firstLink = static_cast<std::uint32_t>(history_.links.size());
        history_.events.push_back(event);
        if (probe.kind == ProbeKind::Call) {
            enter(step);
            return;
        }
        const Frame& frame = frames_[probe.function];
        if (probe.kind == ProbeKind::Parameter && probe.position < frame.arguments.size()) {
            event.argument = source_.probes[frame.call].operands[probe.position].probe;
            std::ranges::copy(frame.arguments[probe.position], std::back_inserter(history_.links));
        }
        linkOperands(event.probe, step.index, history_.links);
        if (probe.kind != ProbeKind::Condition && !probe.isPointer) {
            touchPrivateBytes(step);
        }
        event.linkCount = static_cast<std::uint32_t>(history_.links.size()) - event.firstLink;
        event.guard = probe.guard == noProbe ? frame.guard : latest_[probe.guard];
        history_.events.back() = event;
        if (probe.variable != 0) {
            variables_[probe.variable] = step.index;
        }
        if (probe.kind == ProbeKind::Return && frame.call != noProbe) {
            latest_[frame.call] = step.index;
        }
    }

    void enter(Step call) {
        const Probe& probe = call.probe();
        Frame& frame = frames_[probe.function];
        frame.call = call.event().probe;
        frame.guard = probe.guard == noProbe ? noEvent : latest_[probe.guard];
        frame.arguments.assign(probe.operands.size(), {});
        for (std::size_t position = 0; position < probe.operands.size(); ++position) {
            linkOperands(probe.operands[position].probe, call.index, frame.arguments[position]);
        }
    }

    /// An operand that has not run since the probe last did was not evaluated this time.
    void linkOperands(unsigned probe, int index, std::vector<Link>& links) {
        const int previous = std::exchange(latest_[probe], index);
        for (const ProbeOperand& operand : source_.probes[probe].operands) {
            if (operand.probe == noProbe) {
                if (const auto set = variables_.find(operand.variable); set != variables_.end()) {
                    links.push_back({set->second, noProbe, operand.isAddress});
                }
            } else if (latest_[operand.probe] > previous) {
                links.push_back({latest_[operand.probe], operand.probe, operand.isAddress});
            } else if (!operand.isConditional && source_.probes[operand.probe].kind == ProbeKind::Load &&
                       !source_.probes[operand.probe].isAtomic && (history_.start.step == 0 || previous != noEvent)) {
                links.push_back({noEvent, operand.probe, operand.isAddress});
            }
        }
    }

    void touchPrivateBytes(Step step) {
        const unsigned object = step.records().front().object;
        if (object <= lostObject || step.space() != AddressSpace::Private) {
            return;
        }
        std::vector<int>& stores = privateStores_[object];
        stores.resize(source_.objects[object].size, noEvent);
        const std::size_t firstSource = history_.links.size();
        for (const Record& record : step.records()) {
            for (std::uint64_t byte = record.offset; byte < stores.size() && byte - record.offset < step.probe().bytes;
                 ++byte) {
                if (step.probe().kind != ProbeKind::Load) {
                    stores[byte] = step.index;
                } else if (stores[byte] != noEvent &&
                           (history_.links.size() == firstSource || history_.links.back().event != stores[byte])) {
                    history_.links.push_back({stores[byte]});
                }
            }
        }
    }

    History& history_;
    const CheckedSource& source_;
    std::vector<int> latest_;
    std::unordered_map<unsigned, int> variables_;
    std::unordered_map<unsigned, std::vector<int>> privateStores_;
    std::map<unsigned, Frame> frames_;
};

}  // namespace

WorkItem TracedLaunch::workItemOf(std::uint32_t worker) const {
    const std::uint64_t item = worker - firstWorker;
    return {offset[0] + item % size[0], offset[1] + item / size[0] % size[1], offset[2] + item / size[0] / size[1]};
}

std::uint32_t TracedLaunch::workerOf(const WorkItem& id) const {
    return firstWorker + ((id[2] - offset[2]) * size[1] + id[1] - offset[1]) * size[0] + id[0] - offset[0];
}

History::History(const TracedLaunch& owner, Moment first, std::vector<Record> logged, std::uint64_t allSteps)
    : launch(owner), start(first), records(std::move(logged)), stepsInAll(allSteps) {
    // A window may open among the lanes of a vector, whose records all name one probe. Those of the next probe are
    // the first that are certain to be whole.
    if (start.step != 0 && !records.empty() && records.front().probe < launch.source->probes.size() &&
        lanesOf(launch.source->probes[records.front().probe]) > 1) {
        const auto whole =
            std::ranges::find_if(records, [&](const Record& one) { return one.probe != records[0].probe; });
        start.step += static_cast<std::uint32_t>(whole - records.begin());
        records.erase(records.begin(), whole);
    }
    EventReader(*this).read();
}

int History::eventAt(std::uint32_t step) const {
    const auto found = std::ranges::lower_bound(events, step - start.step, {}, &Event::record);
    const bool isThere = step >= start.step && found != events.end() && found->record == step - start.step;
    return isThere ? static_cast<int>(found - events.begin()) : noEvent;
}

std::span<const Record> Step::records() const {
    return std::span(history->records).subspan(event().record, lanesOf(probe()));
}

std::vector<Moment> Step::writers() const {
    return probe().kind == ProbeKind::Load ? otherWritersIn(*this) : std::vector<Moment>{};
}

std::vector<Moment> Step::updatedStores() const {
    return probe().kind == ProbeKind::Store && probe().isAtomic ? otherWritersIn(*this) : std::vector<Moment>{};
}

AddressSpace Step::space() const {
    const unsigned object = records().front().object;
    return object < source().objects.size() ? source().objects[object].space : AddressSpace::Global;
}

double Step::number(std::size_t lane) const {
    return probe().type ? ArrayValues(&records()[lane].bits, probe().type->scalar).number(0) : 0;
}

}  // namespace clcheck::trace
