#pragma once

#include "diagnose/trace/step_log.hpp"

namespace clcheck::trace {

/// The store of one element, in a step log.
struct RecordedStore {
    StepLog& stepLog;
    Moment moment;
};

struct LostDigits {
    Note operation;
    Origin remedy;  ///< At the declaration that is too narrow, or else at the operation.
};

/// Walks back from an element through a run in float and one in double, side by side, and finds the statement at
/// which they drift apart most. Empty when they agree.
std::optional<LostDigits> findLostDigits(RecordedStore single, RecordedStore wide);

}  // namespace clcheck::trace
