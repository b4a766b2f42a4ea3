#pragma once

#include <string>
#include <vector>

#include "core/results/finding.hpp"

namespace clcheck {

/// Replaces the bytes at its location. An insertion has length 0.
struct FixEdit {
    Location location;
    std::string replacement;
    std::string message;
};

/// What `clcheck fix` found.
struct Fix {
    std::string patch;  ///< A unified diff; empty when no edit is offered.
    std::vector<FixEdit> edits;
    bool isComplete = false;  ///< The patched variant has no error left.
    std::string testedOn;     ///< What the patch was tried on, and what that leaves unconfirmed.
    std::vector<Note> left;   ///< What the patch does not fix, or the lines whose edits came closest.
};

}  // namespace clcheck
