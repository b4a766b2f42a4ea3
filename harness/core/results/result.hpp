#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/results/cause.hpp"
#include "core/results/check_set.hpp"
#include "core/results/coverage.hpp"
#include "core/results/fix.hpp"
#include "core/results/mutation.hpp"
#include "core/results/output_comparison.hpp"
#include "core/results/search_summary.hpp"
#include "core/results/trace.hpp"

namespace clcheck {

enum class Verdict { Pass, Fail, Skipped };

/// An entry of a variant's `expect` list.
struct Expectation {
    Selector selector;
    unsigned line = 0;  ///< 0 for any line.
    bool found = false;
};

struct Timings {
    double instrument = 0;
    double build = 0;
    double plainKernel = 0;
    double checkedKernel = 0;
    double reference = 0;
};

/// One variant on one device, or under `exec` all launches of one kernel.
struct RunResult {
    std::string caseName;
    std::string variant;
    std::string device;
    std::string driver;  ///< Its name and version.
    std::string title;
    std::string caseFile;
    Verdict verdict = Verdict::Pass;
    std::string reason;  ///< Why the run failed or was skipped.
    std::vector<Finding> findings;
    std::vector<Cause> causes;  ///< In the order to fix them.
    std::vector<Finding> silenced;
    std::vector<Expectation> expectations;
    std::vector<Selector> allowed;
    CheckSet checks;
    /// By kind, what its check had to take for granted. That is no fault of the program's, so it has no warning.
    std::map<std::string, std::string> assumptions;
    std::string mainSource;                      ///< The key in `sources` of the file that holds the kernel.
    std::map<std::string, std::string> sources;  ///< Text by the name that locations use.
    std::string sourceDirectory;                 ///< What relative names in `sources` are relative to.
    std::string repositoryRoot;                  ///< Set only in saved results; else the reports look for it.
    std::vector<OutputComparison> outputs;
    Trace trace;                         ///< What `trace` was asked for, or else that of the worst wrong element.
    std::vector<Trace> furtherTraces;    ///< Of other wrong elements.
    std::vector<LineCoverage> coverage;  ///< In the order of files and lines.
    std::optional<Fix> fix;
    std::optional<SearchSummary> search;
    std::optional<MutationScore> mutation;
    /// In the order of files and lines. Set whenever `mutation` is.
    std::optional<std::vector<Mutant>> mutants;
    bool comparedCheckedOutput = false;  ///< The plain launch was not safe to run.
    std::string kernelOutput;            ///< What printf wrote.
    std::string reproduce;               ///< A shell command that repeats this run.
    std::string inputs;  ///< Seed and params in words. Devices are compared only on runs that agree in this.
    /// What the case says for this variant, as TOML values by dotted key, such as "args.sums.type".
    std::map<std::string, std::string> caseKeys;
    std::uint64_t checkedLaunches = 0;
    std::uint64_t uncheckedLaunches = 0;
    Timings seconds;
    /// Of the checked launches, those that the host settled and those that repeated another. No checked kernel ran.
    std::uint64_t provenLaunches = 0;
    std::uint64_t rememberedLaunches = 0;
    std::string test;  ///< The full id of the program's own test in which this happened, where a plugin tells.
    std::set<std::string> kernels;  ///< Those that a case launches. Not saved.
};

}  // namespace clcheck
