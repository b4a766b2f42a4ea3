#include "reports/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "reports/diagnostic_text.hpp"
#include "reports/outcome.hpp"
#include "reports/paint.hpp"
#include "reports/printable.hpp"
#include "reports/terminal_causes.hpp"
#include "reports/terminal_mutants.hpp"

namespace clcheck {
namespace {

bool findingsQuote(const RunResult& run, const std::string& text) {
    return std::any_of(run.findings.begin(), run.findings.end(), [&](const Finding& finding) {
        const auto quotes = [&](const std::string& words) { return words.find(text) != std::string::npos; };
        return quotes(finding.message) || quotes(finding.help) ||
               std::any_of(finding.notes.begin(), finding.notes.end(),
                           [&](const Note& note) { return quotes(note.message); });
    });
}

std::string closingLinesOf(const RunResult& run, TerminalStyle style) {
    std::string text;
    if (run.verdict != Verdict::Pass && !run.reason.empty()) {
        const bool failed = run.verdict == Verdict::Fail;
        text += fmt::format("{} {}\n", paint(failed ? "FAILED:" : "skipped:", failed ? Ink::Red : Ink::Yellow, style),
                            hanging(run.reason, 4));
    }
    if (run.verdict == Verdict::Fail && !run.reproduce.empty() && !findingsQuote(run, run.reproduce)) {
        text += fmt::format("to repeat it: {}\n", hanging(run.reproduce, 4));
    }
    return text.empty() ? text : text + "\n";
}

std::string renderAmong(const RunResult& run, std::span<const RunResult> others, TerminalStyle style) {
    std::string body;
    if (!run.kernelOutput.empty()) {
        body += fmt::format("{}\n    {}\n\n", paint("the kernel printed:", Ink::Plain, style),
                            hanging(run.kernelOutput, 4));
    }
    body += renderCauses(run, others, style);
    body += renderMutants(run, style);
    body += closingLinesOf(run, style);
    if (body.empty()) {
        return body;
    }
    const std::string name = printableLine(runName(run) + (run.device.empty() ? "" : " on " + run.device));
    return paint(fmt::format("== {}: {}", name, nameOf(outcomeOf(run))), Ink::Cyan, style) + "\n\n" + body;
}

}  // namespace

TerminalStyle terminalStyleFor(int descriptor, bool showsAllSites) {
    const char* noColor = std::getenv("NO_COLOR");
    const char* terminal = std::getenv("TERM");
    const bool refused =
        (noColor != nullptr && *noColor != '\0') || (terminal != nullptr && std::string_view(terminal) == "dumb");
    return {.color = isatty(descriptor) == 1 && !refused, .showsAllSites = showsAllSites};
}

std::string renderFinding(const Finding& finding, const RunResult& run, TerminalStyle style) {
    DiagnosticText text(run, style, highestLineOf(finding));
    text.addHeadline(finding, finding.message);
    text.addSite(finding);
    text.addHelp(finding.help, finding);
    return text.finish();
}

std::string renderRun(const RunResult& run, TerminalStyle style) {
    return renderAmong(run, {}, style);
}

std::string renderRuns(std::span<const RunResult> runs, TerminalStyle style) {
    std::string text;
    for (const RunResult& run : runs) {
        text += renderAmong(run, runs, style);
    }
    return text;
}

}  // namespace clcheck
