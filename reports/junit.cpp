#include "reports/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "reports/diagnostic_text.hpp"
#include "reports/outcome.hpp"
#include "reports/printable.hpp"
#include "reports/terminal.hpp"

namespace clcheck {
namespace {

void setText(pugi::xml_node node, const char* attribute, std::string_view text) {
    node.append_attribute(attribute) = printableLine(text).c_str();
}

double totalSecondsOf(const RunResult& run) {
    const Timings& seconds = run.seconds;
    const double further = (run.search ? run.search->seconds : 0) + (run.mutation ? run.mutation->seconds : 0);
    return seconds.instrument + seconds.build + seconds.plainKernel + seconds.checkedKernel + seconds.reference +
           further;
}

void setTotals(pugi::xml_node node, const std::vector<const RunResult*>& runs) {
    std::map<Verdict, unsigned> verdicts;
    double seconds = 0;
    for (const RunResult* run : runs) {
        ++verdicts[run->verdict];
        seconds += totalSecondsOf(*run);
    }
    node.append_attribute("tests") = runs.size();
    node.append_attribute("failures") = verdicts[Verdict::Fail];
    node.append_attribute("errors") = 0;
    node.append_attribute("skipped") = verdicts[Verdict::Skipped];
    setText(node, "time", fmt::format("{:.3f}", seconds));
}

/// The first that has a finding which the case does not anticipate; those with errors come first.
const Cause* leadingCause(const RunResult& run) {
    const auto cause = std::ranges::find_if(run.causes, [&](const Cause& one) {
        return std::ranges::any_of(one.findings,
                                   [&](std::size_t index) { return !isAnticipated(run.findings[index], run); });
    });
    return cause == run.causes.end() ? nullptr : &*cause;
}

void addFailure(pugi::xml_node test, const RunResult& run, const std::string& diagnostics) {
    const Finding* worst = nullptr;
    for (const Finding& finding : run.findings) {
        if (!isAnticipated(finding, run) && (worst == nullptr || finding.severity < worst->severity)) {
            worst = &finding;
        }
    }
    std::string message = run.reason.empty() && worst != nullptr ? worst->message : run.reason;
    const bool isScore = run.mutation && run.mutation->percent;
    if (const Cause* cause = isScore ? nullptr : leadingCause(run)) {
        const Finding& root = run.findings[cause->findings.front()];
        worst = root.severity == Severity::Error && !isAnticipated(root, run) ? &root : worst;
        const std::string place = placeInWords(cause->location, run);
        message = fmt::format("{}{}{}{}", place.empty() ? "" : place + ": ", cause->message,
                              run.reason.empty() ? "" : "; ", run.reason);
    }
    pugi::xml_node failure = test.append_child("failure");
    setText(failure, "type", isScore ? "mutation-score" : (worst != nullptr ? nameOf(worst->kind) : "expectation"));
    setText(failure, "message", message);
    failure.text() = diagnostics.c_str();
}

void addTest(pugi::xml_node suite, const RunResult& run, bool nameDevice) {
    pugi::xml_node test = suite.append_child("testcase");
    const std::string& name = run.variant.empty() ? run.caseName : run.variant;
    setText(test, "classname", run.caseName);
    // CI systems take tests with one class and name for the same test.
    setText(test, "name", nameDevice ? fmt::format("{} on {}", name, run.device) : name);
    setText(test, "time", fmt::format("{:.3f}", totalSecondsOf(run)));
    // Nobody can add --all-sites to a CI job that is over.
    const std::string diagnostics = renderRun(run, {.showsAllSites = true});
    if (run.verdict == Verdict::Fail) {
        addFailure(test, run, diagnostics);
        return;
    }
    if (run.verdict == Verdict::Skipped) {
        setText(test.append_child("skipped"), "message", run.reason);
    }
    if (!diagnostics.empty() && (run.verdict == Verdict::Pass || !run.findings.empty())) {
        test.append_child("system-out").text() = diagnostics.c_str();
    }
}

}  // namespace

std::string resultsToJunit(std::span<const RunResult> runs) {
    std::map<std::pair<std::string, std::string>, std::vector<const RunResult*>> suites;
    std::vector<const RunResult*> all;
    std::set<std::string> devices;
    for (const RunResult& run : runs) {
        suites[{run.caseName, run.device}].push_back(&run);
        all.push_back(&run);
        devices.insert(run.device);
    }
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("testsuites");
    setText(root, "name", "clcheck");
    setTotals(root, all);
    for (const auto& [key, members] : suites) {
        pugi::xml_node suite = root.append_child("testsuite");
        setText(suite, "name", key.first);
        setTotals(suite, members);
        pugi::xml_node property = suite.append_child("properties").append_child("property");
        setText(property, "name", "device");
        setText(property, "value", key.second);
        for (const RunResult* run : members) {
            addTest(suite, *run, devices.size() > 1);
        }
    }
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

}  // namespace clcheck
