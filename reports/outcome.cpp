#include "reports/outcome.hpp"

#include <algorithm>
#include <array>

namespace clcheck {

Outcome outcomeOf(const RunResult& run) {
    if (run.verdict != Verdict::Pass) {
        return run.verdict == Verdict::Fail ? Outcome::Failed : Outcome::Skipped;
    }
    const auto isError = [](const Finding& finding) { return finding.severity == Severity::Error; };
    if (std::any_of(run.findings.begin(), run.findings.end(), isError)) {
        return Outcome::FailsAsExpected;
    }
    if (!run.expectations.empty()) {
        return Outcome::WarnsAsExpected;
    }
    const auto differs = [](const OutputComparison& output) { return output.mismatches > 0; };
    const bool matches = run.checks.has(Kind::Mismatch) &&
                         std::any_of(run.outputs.begin(), run.outputs.end(), wasCompared) &&
                         std::none_of(run.outputs.begin(), run.outputs.end(), differs);
    return matches ? Outcome::Correct : Outcome::NoFaultFound;
}

std::string_view nameOf(Outcome outcome) {
    constexpr std::array<std::string_view, 6> names{"correct",           "no fault found", "warns as expected",
                                                    "fails as expected", "failed",         "skipped"};
    return names[static_cast<std::size_t>(outcome)];
}

bool isAnticipated(const Finding& finding, const RunResult& run) {
    const auto namesIt = [&](const Selector& selector) { return selector.matches(finding); };
    return std::ranges::any_of(run.expectations, namesIt, &Expectation::selector) ||
           std::ranges::any_of(run.allowed, namesIt);
}

bool wasCompared(const OutputComparison& output) {
    return output.excerpt ? output.excerpt->hasExpected : !output.expected.bytes.empty();
}

std::string runName(const RunResult& run) {
    return run.variant.empty() || run.variant == "default" ? run.caseName : run.caseName + "/" + run.variant;
}

}  // namespace clcheck
