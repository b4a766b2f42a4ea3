#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>

#include "core/protocol/checked_source.hpp"

namespace clcheck::trace {

/// One step of one worker, which is a work-item of one launch; see runtime/trace_layout.h.
struct Moment {
    std::uint32_t step = 0;
    std::uint32_t worker = 0;  ///< 0 for none.

    auto operator<=>(const Moment&) const = default;
};

/// As the device writes it.
struct Record {
    std::uint32_t probe = 0;
    std::uint32_t object = 0;
    std::uint64_t offset = 0;
    std::uint64_t bits = 0;
    std::array<Moment, 4> writers;  ///< The bytes of one value can come from several stores.
};

/// How the elements of an argument are named.
struct BufferView {
    std::string name;
    std::uint64_t offset = 0;
    std::uint64_t elementSize = 1;  ///< 1 for an image, whose offsets count pixels.
    std::vector<std::size_t> shape;
    bool isInput = false;
    std::size_t buffer = 0;  ///< In the recording.
};

struct TracedLaunch {
    unsigned number = 0;  ///< From 1.
    std::string kernel;
    std::shared_ptr<const CheckedSource> source;
    WorkItem size{};
    WorkItem offset{};
    std::uint32_t firstWorker = 0;
    std::map<unsigned, BufferView> buffers;  ///< By object.

    [[nodiscard]] WorkItem workItemOf(std::uint32_t worker) const;
    [[nodiscard]] std::uint32_t workerOf(const WorkItem& id) const;
};

inline constexpr int noEvent = -1;

/// An earlier event whose value an event uses.
struct Link {
    int event = noEvent;       ///< None for a read that was out of bounds.
    unsigned probe = noProbe;  ///< The operand as it is written; none for a variable or the store behind a load.
    bool isAddress = false;
};

/// One passage of a probe.
struct Event {
    unsigned probe = 0;
    unsigned argument = noProbe;  ///< What a helper's parameter was given.
    std::uint32_t record = 0;
    int guard = noEvent;
    std::uint32_t firstLink = 0;
    std::uint32_t linkCount = 0;
};

/// What one worker did during a range of its steps, with the flow of values in its private memory.
struct History {
    /// Ends early where the records do not fit the kernel's probes.
    History(const TracedLaunch& owner, Moment first, std::vector<Record> logged, std::uint64_t allSteps);

    /// The event that starts at this step, if any.
    [[nodiscard]] int eventAt(std::uint32_t step) const;

    const TracedLaunch& launch;
    Moment start;
    std::vector<Record> records;
    std::uint64_t stepsInAll;
    std::vector<Event> events;
    std::vector<Link> links;
};

/// An event, with all that describes it.
struct Step {
    const History* history = nullptr;
    int index = noEvent;

    [[nodiscard]] Step at(int other) const { return {history, other}; }
    [[nodiscard]] const Event& event() const { return history->events[static_cast<std::size_t>(index)]; }
    [[nodiscard]] const CheckedSource& source() const { return *history->launch.source; }
    [[nodiscard]] const Probe& probe() const { return source().probes[event().probe]; }
    /// The probe whose place in the source it has.
    [[nodiscard]] const Probe& site() const {
        return event().argument == noProbe ? probe() : source().probes[event().argument];
    }
    [[nodiscard]] Moment moment() const { return {history->start.step + event().record, history->start.worker}; }
    /// One for each lane.
    [[nodiscard]] std::span<const Record> records() const;
    [[nodiscard]] std::span<const Link> links() const {
        return std::span(history->links).subspan(event().firstLink, event().linkCount);
    }
    /// Of a load: the stores to local or global memory that it sees, each once.
    [[nodiscard]] std::vector<Moment> writers() const;
    /// Of an atomic update: the stores whose value it changes, each once.
    [[nodiscard]] std::vector<Moment> updatedStores() const;
    [[nodiscard]] AddressSpace space() const;
    /// 0 where no value is recorded.
    [[nodiscard]] double number(std::size_t lane) const;
};

}  // namespace clcheck::trace
