#pragma once

#include <limits>

#include "tools/fix/screen/batch_search.hpp"
#include "tools/fix/screen/test_bench.hpp"
#include "tools/fix/subject.hpp"

namespace clcheck::fix {

/// The loss of a run that has crashed or hung.
inline constexpr double lostRun = std::numeric_limits<double>::infinity();

/// An input and the candidates that are switched on.
using Trial = std::pair<std::size_t, Picks>;

struct BatchTask {
    /// Runs in the worker, and again from its start in each new one. The measures remember what was tried.
    std::function<void(std::span<const Candidate>, const SwitchedSource&, const Measures&)> search;
    BenchRules rules;
};

struct BatchOutcome {
    std::map<Trial, Score> scores;  ///< Of all that the search has asked for, but for candidates that do not compile.
    std::string trouble;            ///< Why it ended early.
};

/// Builds each batch once, in a worker of its own, and runs its candidates without checks. `variants` are one variant
/// on several inputs. A worker that crashes or hangs is replaced, and goes on after the candidate at fault.
std::vector<BatchOutcome> runBatches(const Subject& subject, const std::vector<Variant>& variants,
                                     const std::vector<std::span<const Candidate>>& batches, const BatchTask& task);

}  // namespace clcheck::fix
