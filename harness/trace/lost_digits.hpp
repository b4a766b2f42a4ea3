#pragma once

#include "trace/recording.hpp"

namespace clcheck::trace {

/// The store of one element, in a recording.
struct RecordedStore {
    Recording& recording;
    Moment moment;
};

struct LostDigits {
    Note operation;
    Note remedy;  ///< At the declaration that is too narrow, or else at the operation.
};

/// Walks back from an element through a run in float and one in double, side by side, and finds the statement at
/// which they drift apart most. Empty when they agree.
std::optional<LostDigits> findLostDigits(RecordedStore single, RecordedStore wide);

}  // namespace clcheck::trace
