#include "tools/run/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "reports/outcome.hpp"

namespace clcheck {
namespace {

/// A race has two lines, and either one names it.
bool isAtLine(const Finding& finding, unsigned line) {
    return finding.location.line == line ||
           (finding.kind == Kind::Race &&
            std::ranges::any_of(finding.notes, [&](const Note& note) { return note.location.line == line; }));
}

std::string whyMissing(const Expectation& expectation, const RunResult& run) {
    std::string reason = fmt::format("expected {}", nameOf(expectation.selector));
    if (expectation.line != 0) {
        reason += fmt::format(" at line {}", expectation.line);
    }
    const auto hasKind = [&](const Finding& finding) { return expectation.selector.matches(finding); };
    if (const auto other = std::find_if(run.findings.begin(), run.findings.end(), hasKind);
        other != run.findings.end()) {
        return fmt::format("{}, but found it at line {}", reason, other->location.line);
    }
    if (!run.checks.has(expectation.selector)) {
        return reason + ", which --checks leaves out";
    }
    const bool isSilenced = std::any_of(run.silenced.begin(), run.silenced.end(), hasKind);
    return reason + (isSilenced ? ", which is silenced" : ", but found none");
}

}  // namespace

bool isUnexpected(const Finding& finding, const RunResult& run, bool strict) {
    return (strict || finding.severity == Severity::Error) && !isAnticipated(finding, run);
}

const Finding* firstUnexpected(const RunResult& run, bool strict) {
    const auto first =
        std::ranges::find_if(run.findings, [&](const Finding& finding) { return isUnexpected(finding, run, strict); });
    return first == run.findings.end() ? nullptr : &*first;
}

void judge(RunResult& run, bool strict) {
    if (run.verdict == Verdict::Skipped) {
        return;
    }
    std::string unexpected;
    std::set<Kind> named;
    for (const auto& finding : run.findings) {
        if (isUnexpected(finding, run, strict) && named.insert(finding.kind).second) {
            unexpected += fmt::format("{}{}{}", unexpected.empty() ? "found " : ", ", nameOf(finding.kind),
                                      isUnexpected(finding, run, false) ? "" : " (a warning, under --strict)");
        }
    }
    run.reason = unexpected;
    for (auto& expectation : run.expectations) {
        expectation.found = std::any_of(run.findings.begin(), run.findings.end(), [&](const Finding& finding) {
            return expectation.selector.matches(finding) &&
                   (expectation.line == 0 || isAtLine(finding, expectation.line));
        });
        if (!expectation.found) {
            run.reason += (run.reason.empty() ? "" : "; ") + whyMissing(expectation, run);
        }
    }
    run.verdict = run.reason.empty() ? Verdict::Pass : Verdict::Fail;
}

}  // namespace clcheck
