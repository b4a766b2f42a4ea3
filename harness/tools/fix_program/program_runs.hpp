#pragma once

#include "core/results/suspect.hpp"
#include "intercept/session/edit_plan.hpp"
#include "tools/fix_program/program.hpp"

// These take over the process's output and environment, and so belong in a job.
namespace clcheck::fix {

struct Expectations {
    std::uint64_t met = 0;
    std::uint64_t unmet = 0;
    std::uint64_t wrongElements = 0;
    std::uint64_t comparedElements =
        0;                ///< By those that are unmet. An edit can change their type, and so this number.
    std::string trouble;  ///< Why one could not be read or compared.
};

/// What one run of the program gave.
struct Outcome {
    bool passes = false;
    bool isSudden = false;  ///< It crashed or ran out of time.
    bool timedOut = false;
    int status = 0;
    std::string ending;  ///< In words.
    std::optional<std::string> matchedLine;
    std::string lastOutput;
    Expectations expectations;
    std::uint64_t nans = 0;
    bool hasLoadedLayer = false;
    double seconds = 0;
    std::vector<SeenCall> calls;
    std::vector<std::uint32_t> table;  ///< The words that guarded kernels have written.
};

/// A screening run may trade the driver's best code for fewer compilations.
enum class Purpose { Screening, Judging };

/// Without checks. Throws Error when the program cannot be started.
Outcome runPlain(const Program& program, EditPlan plan, double secondsLimit, Purpose purpose);

struct CheckedProgram {
    Outcome outcome;
    std::vector<RunResult> runs;
    std::vector<Finding> kernelFindings;  ///< At their places in the text that the driver was given.
    std::vector<Suspect> suspects;
};

CheckedProgram runChecked(const Program& program, EditPlan plan, double secondsLimit, bool wantsSuspects);

/// Throws Error for a pattern that is malformed, or that any output matches.
void checkPattern(const std::string& pattern);

}  // namespace clcheck::fix
