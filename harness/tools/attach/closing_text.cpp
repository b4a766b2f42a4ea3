#include "tools/attach/closing_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/support/text.hpp"
#include "reports/printable.hpp"
#include "tools/attach/attached_session.hpp"

namespace clcheck {
namespace {

/// Runs with the same findings.
struct RepeatedRun {
    const TestRun* first;
    std::set<std::string> tests;
};

std::string introductionOf(const RepeatedRun& repeated) {
    const std::string& test = repeated.first->run.test;
    const std::size_t others = repeated.tests.size() - 1;
    return fmt::format("{}{}{}:\n", test.empty() ? "Outside any test" : "In " + printableLine(test),
                       repeated.first->telling == Telling::Expected ? ", which is expected to fail" : "",
                       others == 0 ? "" : ", and in " + counted(others, "other test"));
}

std::span<const RunResult> runsOfNoTest(const SessionResults& results) {
    return std::span(results.runs).subspan(results.testRuns.size());
}

}  // namespace

std::string renderUntoldRuns(const SessionResults& results, bool listsWarnings, TerminalStyle style) {
    std::vector<RepeatedRun> shown;
    std::map<std::pair<Telling, std::string>, std::size_t> indexBySites;
    for (const TestRun& one : results.testRuns) {
        const bool isTold = one.telling == Telling::Told && (one.run.verdict == Verdict::Fail || !listsWarnings);
        if (isTold || one.run.findings.empty()) {
            continue;
        }
        const auto [entry, isNew] = indexBySites.try_emplace({one.telling, sitesOf(one.run)}, shown.size());
        (isNew ? shown.emplace_back(RepeatedRun{&one}) : shown[entry->second]).tests.insert(one.run.test);
    }
    std::string text;
    for (const RepeatedRun& repeated : shown) {
        text += introductionOf(repeated) + renderRun(repeated.first->run, style);
    }
    for (const RunResult& run : runsOfNoTest(results)) {
        text += run.findings.empty() ? "" : renderRun(run, style);
    }
    return text;
}

bool hasUntoldFailure(const SessionResults& results) {
    const auto fails = [](const RunResult& run) { return run.verdict == Verdict::Fail && !run.findings.empty(); };
    return std::ranges::any_of(runsOfNoTest(results), fails) ||
           std::ranges::any_of(results.testRuns,
                               [&](const TestRun& one) { return one.telling == Telling::Untold && fails(one.run); });
}

std::string renderExtent(const SessionResults& results) {
    std::set<std::string> silenced;
    for (const RunResult& run : results.runs) {
        for (const Finding& finding : run.silenced) {
            silenced.insert(siteIn(run, finding));
        }
    }
    const CheckSet& checks = results.session.checks;
    const bool lacksHeap = checks.has(Kind::HostMemory) && !checks.has(Rule::HostOverrun);
    return fmt::format("{}{}{}\n",
                       lacksHeap ? "clcheck: transfers were not checked against the host's heap blocks; that needs "
                                   "'clcheck exec'\n"
                                 : "",
                       results.coverage,
                       silenced.empty() ? "" : "; " + counted(silenced.size(), "finding") + " silenced");
}

}  // namespace clcheck
