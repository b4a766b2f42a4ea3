#pragma once

#include "engine/trace/wrong_output.hpp"

namespace clcheck {

/// Says where a job's wrong outputs come from, and answers what `clcheck trace` asks.
class Tracer {
public:
    /// Those of a program are traced only if a replay gives them again.
    enum class Outputs { OfReplay, OfProgram };

    /// Throws Error when the settings ask for an element or a work-item that the recording does not have.
    explicit Tracer(const ReplayContext& context, Outputs origin = Outputs::OfReplay);

    /// Once the mismatches are in the record, whose findings and traces it adds to. Throws Error and cl::Error only if
    /// a trace was asked for.
    void run();

private:
    void explainMismatches();
    void explain(const OutputComparison& output, const WrongOutput& wrong);
    void rerunInDouble(const std::vector<WrongOutput>& wrongs);
    /// They are of the first state.
    void traceElements(std::vector<trace::StoredElement> elements);
    void traceRequest();
    /// Null when the mismatch is silenced.
    [[nodiscard]] Finding* mismatchOf(const OutputComparison& output) const;
    [[nodiscard]] std::size_t lastLaunch() const;

    ReplayContext context_;
    Outputs origin_;
    const std::optional<TraceRequest>& request_;
    std::optional<NamedElement> element_;
    std::size_t launchOfWorkItem_ = 0;
    std::vector<OutputComparison> outputs_;
    std::vector<BufferState> states_;  ///< One for each output, or one for the element.
    std::optional<TracedReplays> replays_;
};

}  // namespace clcheck
