#pragma once

#include "tools/fix_program/baseline.hpp"

namespace clcheck::fix {

/// What became of an edit that has passed once.
struct Judgement {
    enum class Result {
        Refused,
        Sometimes,
        Doubtful,  ///< It passes, but perhaps only because work is left out or goes unseen.
        Validated,
    };

    Result result = Result::Refused;
    std::string reason;
    std::vector<Finding> errorsLeft;
    bool wasChecked = true;  ///< False when no launch could be.
};

inline constexpr int validatingRuns = 3;

/// Runs the program with the real edit, plain and with all checks. Throws Error when the program turns out flaky.
Judgement validate(const Program& program, const Baseline& baseline, const ProgramEdit& edit, Jobs& jobs);

}  // namespace clcheck::fix
