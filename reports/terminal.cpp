#include "reports/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "reports/outcome.hpp"
#include "reports/paint.hpp"
#include "reports/printable.hpp"
#include "reports/snippet.hpp"
#include "reports/source_paths.hpp"
#include "support/text.hpp"

namespace clcheck {
namespace {

/// Printable text whose later lines start under its first, so that it cannot pass for a diagnostic of its own.
std::string hanging(std::string_view text, std::size_t indent) {
    std::string result;
    for (const char character : printable(text.substr(0, text.find_last_not_of("\r\n") + 1))) {
        result += character;
        result.append(character == '\n' ? indent : 0, ' ');
    }
    return result;
}

std::string occurrencesOf(const Finding& finding) {
    // These count elements, and their messages say how many.
    const bool countsEvents = finding.kind != Kind::Mismatch && finding.kind != Kind::UnwrittenOutput;
    const bool repeats = countsEvents && finding.count > 1;
    std::string times = repeats ? counted(finding.count, "time") : "";
    if (!finding.workItem) {
        return times;
    }
    const WorkItem& id = *finding.workItem;
    return fmt::format("{}{}in work-item ({}, {}, {})", times, repeats ? ", for example " : "", id[0], id[1], id[2]);
}

class DiagnosticText {
public:
    DiagnosticText(const Finding& finding, const RunResult& run, TerminalStyle style) : run_(run), style_(style) {
        unsigned highestLine = finding.location.line;
        for (const Note& note : finding.notes) {
            highestLine = std::max(highestLine, note.location.line);
        }
        margin_.assign(std::max<std::size_t>(std::to_string(highestLine).size(), 2), ' ');
    }

    void addHeadline(std::string_view label, Ink ink, std::string_view message) {
        text_ += fmt::format("{}: {}\n", paint(label, ink, style_),
                             paint(hanging(message, margin_.size() + 3), Ink::Plain, style_));
    }

    void addPlace(const Location& location, char marker, Ink ink, std::string_view label) {
        if (!location.file.empty()) {
            text_ += fmt::format("{}{} {}", margin_, blue("-->"), printableLine(shownSourcePath(run_, location.file)));
            text_ += location.line == 0 ? "" : fmt::format(":{}", location.line);
            text_ += location.line == 0 || location.column == 0 ? "\n" : fmt::format(":{}\n", location.column);
        }
        const auto snippet = snippetAt(location, run_);
        if (!snippet) {
            addRemark("note", label);
            return;
        }
        const std::string marks = std::string(snippet->spanWidth, marker) + (label.empty() ? "" : " ");
        text_ += fmt::format("{} {}\n", margin_, blue("|"));
        text_ += fmt::format("{} {}\n", blue(fmt::format("{:>{}} |", location.line, margin_.size())), snippet->text);
        text_ += fmt::format("{} {} {}{}\n", margin_, blue("|"), std::string(snippet->spanStart, ' '),
                             paint(marks + printableLine(label), ink, style_));
    }

    void addRemark(std::string_view label, std::string_view message) {
        if (!message.empty()) {
            text_ += fmt::format("{} {} {}: {}\n", margin_, blue("="), paint(label, Ink::Plain, style_),
                                 hanging(message, margin_.size() + label.size() + 5));
        }
    }

    [[nodiscard]] std::string finish() const { return text_ + "\n"; }

private:
    [[nodiscard]] std::string blue(std::string_view text) const { return paint(text, Ink::Blue, style_); }

    const RunResult& run_;
    TerminalStyle style_;
    std::string margin_;
    std::string text_;
};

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

}  // namespace

TerminalStyle terminalStyleFor(int descriptor) {
    const char* noColor = std::getenv("NO_COLOR");
    const char* terminal = std::getenv("TERM");
    const bool refused =
        (noColor != nullptr && *noColor != '\0') || (terminal != nullptr && std::string_view(terminal) == "dumb");
    return {.color = isatty(descriptor) == 1 && !refused};
}

std::string renderFinding(const Finding& finding, const RunResult& run, TerminalStyle style) {
    const bool isError = finding.severity == Severity::Error;
    const Ink ink = isError ? Ink::Red : Ink::Yellow;
    DiagnosticText text(finding, run, style);
    text.addHeadline(fmt::format("{}[{}]", isError ? "error" : "warning", nameOf(finding.kind)), ink, finding.message);
    text.addPlace(finding.location, '^', ink, occurrencesOf(finding));
    for (const Note& note : finding.notes) {
        text.addRemark("note", note.message);
        if (note.location.line != 0) {
            text.addPlace(note.location, '-', Ink::Blue, "");
        }
    }
    text.addRemark("help", finding.help);
    return text.finish();
}

std::string renderRun(const RunResult& run, TerminalStyle style) {
    std::string body;
    if (!run.kernelOutput.empty()) {
        body += fmt::format("{}\n    {}\n\n", paint("the kernel printed:", Ink::Plain, style),
                            hanging(run.kernelOutput, 4));
    }
    for (const Finding& finding : run.findings) {
        body += renderFinding(finding, run, style);
    }
    body += closingLinesOf(run, style);
    if (body.empty()) {
        return body;
    }
    const std::string name = printableLine(runName(run) + (run.device.empty() ? "" : " on " + run.device));
    return paint(fmt::format("== {}: {}", name, nameOf(outcomeOf(run))), Ink::Cyan, style) + "\n\n" + body;
}

}  // namespace clcheck
