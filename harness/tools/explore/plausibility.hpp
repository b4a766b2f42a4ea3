#pragma once

#include "tools/explore/input_buffers.hpp"

// Where a case does not say which contents are legal, a failure on other contents may be the search's own doing, as
// with an index that is too large.

namespace clcheck {

struct FailingInput {
    const Overrides& input;
    const InputBuffers& buffers;
    const TrialOutcome& outcome;
    const Finding& fault;
};

/// The buffers whose changes the kernel may never be meant to take. `run` runs a related input.
std::vector<std::string> doubtfulBuffers(const FailingInput& failing,
                                         const std::function<TrialOutcome(const Overrides&)>& run);

/// A sentence for each buffer that the input changes.
std::vector<std::string> describeChanges(const Overrides& input, const InputBuffers& buffers);

}  // namespace clcheck
