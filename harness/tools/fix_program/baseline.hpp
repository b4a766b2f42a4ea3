#pragma once

#include "tools/fix_program/jobs.hpp"
#include "tools/fix_program/kernel_sources.hpp"
#include "tools/fix_program/program_runs.hpp"

namespace clcheck::fix {

/// The program as it is.
struct Baseline {
    Outcome outcome;
    CheckedProgram checked;
    std::vector<SeenCall> calls;
    KernelSources sources;
    std::uint64_t nans = 0;
    double runSeconds = 0;      ///< The limit for a run that compiles nothing.
    double compileSeconds = 0;  ///< For one that does.
    double checkedSeconds = 0;
};

/// Runs it several times, and notes whether it has expectations. Throws Error when its verdict cannot guide a search.
Baseline examineProgram(Program& program, Jobs& jobs);

/// Throws Error if one of so many runs of the unchanged program has another verdict than the first.
void requireSteadyVerdict(const Program& program, const Baseline& baseline, Jobs& jobs, int runs);

/// What a run's verdict rests on, such as "exits with status 1".
std::string verdictInWords(const Program& program, const Outcome& outcome);

/// Each by its kernel and rule, since an edit moves lines. A wrong result is left to the verdict.
std::map<std::string, const Finding*> errorsOf(const std::vector<RunResult>& runs);

}  // namespace clcheck::fix
