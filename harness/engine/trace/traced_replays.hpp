#pragma once

#include "engine/replay/launchers.hpp"
#include "engine/trace/trace_buffer.hpp"

namespace clcheck {

struct BufferByte {
    std::size_t buffer = 0;
    std::size_t byte = 0;
};

/// What a buffer holds after a launch, and who stored it. The last launch includes the transfers after it.
struct BufferState {
    std::size_t buffer = 0;
    std::size_t launch = 0;  ///< From 0.
    std::vector<std::byte> contents;
    std::vector<trace::Moment> writers;
    std::size_t cellBytes = 1;

    [[nodiscard]] trace::Moment writerOf(std::size_t byte) const {
        return byte / cellBytes < writers.size() ? writers[byte / cellBytes] : trace::Moment{};
    }
};

/// Runs a variant's launches with traced kernels, as often as a trace needs. Throws cl::Error and Error.
class TracedReplays : public trace::StepLog {
public:
    struct Manner {
        bool isOptional = false;  ///< The result stands without it, so it gets little time.
        Observation observation = Observation::Steps;
        bool mayRace = false;  ///< Although the record does not say so.
    };

    TracedReplays(const ReplayContext& context, Manner manner);

    /// Must come first. Runs the launches up to this one, and fills in the states, of which buffer and launch are set.
    void survey(std::size_t lastLaunch, std::vector<BufferState>& states);
    [[nodiscard]] const trace::TracedLaunch& launchAt(std::size_t index) const { return launches[index]; }
    /// Those that have brought the byte since `store`, or without one since the start. The latest comes first.
    [[nodiscard]] std::vector<TraceStep> transfersOf(BufferByte place, std::size_t launchesBefore,
                                                     trace::Moment store) const;
    [[nodiscard]] std::vector<TraceStep> transfersTo(trace::Step load, trace::Moment store) const override;

private:
    [[nodiscard]] std::size_t indexOf(const trace::TracedLaunch& launch) const;
    void replay(const std::vector<trace::Window>& windows) override;
    [[nodiscard]] bool hasTimeLeft() const override;

    [[nodiscard]] bool widensFloats() const { return manner_.observation == Observation::StepsInDouble; }
    void runLaunch(std::size_t index, DeviceMemory& memory, TraceBuffer& buffer, const TraceBuffer::Launch& launch);
    void learnSource(std::size_t index, const CheckedSource& source);
    void enter(std::size_t index, double limitSeconds) const;

    ReplayContext context_;
    Manner manner_;
    std::map<std::pair<std::size_t, std::string>, CheckedKernel> kernels_;
    /// Launches of one build share its probes, by whose addresses statements are told apart.
    std::map<const CheckedSource*, std::shared_ptr<const CheckedSource>> sources_;
    std::vector<WorkItem> groupSizes_;
    std::vector<std::size_t> cellBytes_;
    double replaySeconds_ = 0;
};

}  // namespace clcheck
