#pragma once

#include "core/results/search_summary.hpp"
#include "tools/explore/fuzzer.hpp"

namespace clcheck {

/// Keeps count of what a search has tried.
class Tally {
public:
    /// `own` is the result of the case's own input, which counts as the first. It gains the coverage of all.
    Tally(const SearchSpace& space, RunResult& own, bool countsLines);

    void add(const Proposal& proposal, const TrialOutcome& outcome);

    [[nodiscard]] std::size_t inputs() const { return inputs_; }
    [[nodiscard]] bool wereMostRefused() const { return refused_ > inputs_; }
    /// Without the parts that only the search knows.
    [[nodiscard]] SearchSummary summary() const;
    /// Why so many inputs say too little. Empty if they do not.
    [[nodiscard]] std::string shortcoming() const;

private:
    void addParams(const Variant& variant);

    const SearchSpace& space_;
    RunResult& own_;
    bool countsLines_;
    std::vector<LineCoverage> branches_;
    std::size_t inputs_ = 1;
    std::size_t passes_ = 1;
    std::size_t refused_ = 0;
    std::string firstRefusal_;
    std::map<std::string, std::set<std::int64_t>> values_;
    std::map<std::string, std::uint64_t> fills_;
    std::map<Source, std::uint64_t> sources_;
    std::map<std::string, std::uint64_t> patchedBuffers_;
};

}  // namespace clcheck
