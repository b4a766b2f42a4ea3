#include "tools/explore/tally.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/support/text.hpp"
#include "reports/coverage.hpp"

namespace clcheck {
namespace {

constexpr std::size_t handfulOfInputs = 20;
constexpr std::size_t handfulOfValues = 4;

/// In the order of Source.
constexpr std::array sourceNames{"the plan of sizes", "other params",    "other seed",
                                 "other group size",  "random contents", "operands of comparisons"};

}  // namespace

Tally::Tally(const SearchSpace& space, RunResult& own, bool countsLines)
    : space_(space), own_(own), countsLines_(countsLines) {
    addParams(space.original());
    fills_["as in the case"] = 1;
}

void Tally::addParams(const Variant& variant) {
    for (const Param& param : variant.params) {
        values_[param.name].insert(param.value);
    }
}

void Tally::add(const Proposal& proposal, const TrialOutcome& outcome) {
    const Overrides& input = proposal.trial.input;
    if (!outcome.refusal.empty()) {
        firstRefusal_ = refused_++ == 0 ? outcome.refusal : firstRefusal_;
        return;
    }
    addCoverage(branches_, outcome.coverage, true);
    // The case's own input runs again to show its comparisons.
    Overrides changes = input;
    changes.ignoreExpected = space_.given().ignoreExpected;
    if (fingerprintOf(changes) == fingerprintOf(space_.given())) {
        return;
    }
    std::vector<LineCoverage> lines = outcome.coverage;
    for (LineCoverage& line : lines) {
        line = countsLines_ ? line : LineCoverage{line.file, line.line, std::min<std::uint64_t>(line.count, 1)};
    }
    addCoverage(own_.coverage, lines, countsLines_);
    ++inputs_;
    passes_ += outcome.faults.empty() ? 1 : 0;
    addParams(proposal.variant);
    ++fills_[input.edges                         ? "edge values"
             : input.seed != space_.given().seed ? "other seeds"
             : input.refill                      ? "refilled"
                                                 : "as in the case"];
    ++sources_[proposal.source];
    for (const auto& patch : input.patches) {
        ++patchedBuffers_[patch.first];
    }
}

SearchSummary Tally::summary() const {
    SearchSummary summary{.inputs = inputs_, .refused = refused_};
    for (const SearchedParam& searched : space_.params()) {
        const std::set<std::int64_t>& values = values_.at(searched.param.name);
        summary.params.push_back({searched.param.name, *values.begin(), *values.rbegin(), values.size()});
    }
    for (const auto& [name, inputs] : fills_) {
        summary.fills.push_back({name, inputs});
    }
    for (const auto& [buffer, inputs] : patchedBuffers_) {
        summary.fills.push_back({fmt::format("changed numbers in `{}`", buffer), inputs});
    }
    for (const auto& [source, inputs] : sources_) {
        summary.mutations.push_back({sourceNames.at(static_cast<std::size_t>(source)), inputs});
    }
    summary.lines = own_.coverage.size();
    summary.linesReached = summary.lines - std::ranges::count(own_.coverage, 0U, &LineCoverage::count);
    std::vector<LineCoverage> oneSided;
    for (const LineCoverage& line : branches_) {
        const auto untaken = static_cast<std::size_t>(std::ranges::count(line.branches, 0U));
        summary.branches += line.branches.size();
        summary.branchesReached += line.branches.size() - untaken;
        if (untaken != 0 && line.count != 0) {
            oneSided.push_back(line);
        }
    }
    if (refused_ > 0) {
        summary.notes.push_back(fmt::format("{} did not fit the case's data or the device; the first: {}",
                                            counted(refused_, "other input"), firstRefusal_));
    }
    if (const auto unreached = linesNeverRun(own_); !unreached.empty()) {
        summary.notes.push_back(fmt::format("{} never ran on any input: {}", counted(unreached.size(), "line"),
                                            listLines(unreached, own_)));
    }
    if (!oneSided.empty()) {
        summary.notes.push_back("a condition never went both ways at " + listLines(oneSided, own_));
    }
    return summary;
}

std::string Tally::shortcoming() const {
    if (passes_ < handfulOfInputs) {
        return fmt::format("only {} {}", counted(passes_, "input"), passes_ == inputs_ ? "ran" : "passed");
    }
    for (const SearchedParam& searched : space_.params()) {
        const std::size_t values = values_.at(searched.param.name).size();
        if (searched.isSize && values < std::min(handfulOfValues, searched.values.size() + 1)) {
            return fmt::format("{} took only {}", searched.param.name, counted(values, "value"));
        }
    }
    return {};
}

}  // namespace clcheck
