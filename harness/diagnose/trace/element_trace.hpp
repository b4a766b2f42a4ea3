#pragma once

#include "core/results/trace.hpp"
#include "diagnose/trace/step_log.hpp"

namespace clcheck::trace {

struct StoredElement {
    std::string name;
    std::string value;                 ///< As the output holds it.
    std::vector<Moment> writers;       ///< The last store to each of its bytes, in their order and without repeats.
    std::size_t byte = 0;              ///< In its buffer.
    std::vector<TraceStep> transfers;  ///< Those that have brought it since.
};

/// How each element got its value: its stores first, and under each step those that gave its operands. Every
/// statement that the value went through is shown once, as far as there is room, and its repeats are counted.
/// The launches run again up to `mostRuns` times.
std::vector<Trace> traceElements(StepLog& stepLog, const std::vector<StoredElement>& elements, unsigned mostRuns);

}  // namespace clcheck::trace
