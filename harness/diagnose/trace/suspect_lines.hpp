#pragma once

#include <string_view>

#include "diagnose/trace/step_log.hpp"

namespace clcheck::trace {

/// The last stores to some elements of an output.
struct Sample {
    std::vector<Moment> wrong;
    std::vector<Moment> right;
    bool isWhole = false;
    bool isByDegree = false;  ///< All are wrong, and `right` holds those that are least so.

    [[nodiscard]] std::set<Moment> stores() const;
};

struct Suspects {
    /// Up to three lines that the values of wrong elements pass through, and those of right ones seldom or never.
    std::vector<Note> notes;
    /// One place on each line that wrong values pass through: the suspects, and then the nearest to the store.
    std::vector<Location> passed;
};

/// The likeliest come first. Values are followed back through a few stores to local and global memory.
Suspects suspectLines(StepLog& stepLog, const Sample& sample);

}  // namespace clcheck::trace
