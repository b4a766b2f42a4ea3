#include "reports/terminal_suspects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "reports/diagnostic_text.hpp"
#include "reports/printable.hpp"
#include "reports/snippet.hpp"

namespace clcheck {
namespace {

constexpr std::size_t mostEvidenceShown = 2;
constexpr std::size_t mostAccountsShown = 4;

std::string lineInWords(const Location& place, const RunResult& files) {
    return placeInWords({place.file, place.line}, files);
}

std::string suspectText(const Suspect& suspect, std::size_t number, const RunResult& files, TerminalStyle style) {
    std::string text = fmt::format(
        "{}: {}\n", paint(fmt::format("suspect {}{}", number, suspect.isTested ? " (tested)" : ""), Ink::Cyan, style),
        paint(printableLine(suspect.message), Ink::Plain, style));
    if (!suspect.location.file.empty()) {
        const auto snippet = snippetAt(suspect.location, files);
        const std::string code =
            snippet ? snippet->text.substr(std::min(snippet->text.find_first_not_of(' '), snippet->text.size())) : "";
        text += fmt::format("  {} {}{}{}\n", paint("-->", Ink::Blue, style), lineInWords(suspect.location, files),
                            code.empty() ? "" : paint(" | ", Ink::Blue, style), code);
    }
    const auto addRemark = [&](const char* label, const std::string& message) {
        text += fmt::format("   {} {}: {}\n", paint("=", Ink::Blue, style), label, printableLine(message));
    };
    for (const Note& note : std::span(suspect.evidence).first(std::min(suspect.evidence.size(), mostEvidenceShown))) {
        const std::string place = lineInWords(note.location, files);
        addRemark("seen", place.empty() ? note.message : fmt::format("{} ({})", note.message, place));
    }
    if (!suspect.help.empty()) {
        addRemark("help", suspect.help);
    }
    return text + "\n";
}

}  // namespace

bool explainsError(const Cause& cause, const RunResult& run) {
    return std::ranges::count(cause.findings, Severity::Error,
                              [&](std::size_t index) { return run.findings[index].severity; }) != 0;
}

std::string renderErrors(std::span<const RunResult> runs, TerminalStyle style) {
    std::vector<RunResult> failed;
    for (const RunResult& run : runs) {
        RunResult errors = run;
        errors.findings.clear();
        errors.causes.clear();
        std::vector<bool> isExplained(run.findings.size());
        for (Cause cause : run.causes) {
            const bool isShown = explainsError(cause, run);
            for (std::size_t& index : cause.findings) {
                isExplained[index] = true;
                if (isShown) {
                    errors.findings.push_back(run.findings[std::exchange(index, errors.findings.size())]);
                }
            }
            if (isShown) {
                errors.causes.push_back(std::move(cause));
            }
        }
        for (std::size_t index = 0; index < run.findings.size(); ++index) {
            if (!isExplained[index] && run.findings[index].severity == Severity::Error) {
                errors.findings.push_back(run.findings[index]);
            }
        }
        if (!errors.findings.empty()) {
            failed.push_back(std::move(errors));
        }
    }
    return renderRuns(failed, style);
}

std::string renderSuspects(const SuspectReport& report, std::span<const RunResult> runs, TerminalStyle style) {
    const RunResult files{.sources = report.sources, .sourceDirectory = report.sourceDirectory};
    const bool hasErrors = std::ranges::any_of(runs, [](const RunResult& run) {
        return std::ranges::count(run.findings, Severity::Error, &Finding::severity) != 0;
    });
    std::string text;
    for (std::size_t number = 0; const Suspect& suspect : report.suspects) {
        text += suspectText(suspect, ++number, files, style);
    }
    for (const Note& account : std::span(report.readBack).first(std::min(report.readBack.size(), mostAccountsShown))) {
        const std::string place = lineInWords(account.location, files);
        text += fmt::format("read back{}{}: {}\n", place.empty() ? "" : " at ", place, printableLine(account.message));
    }
    if (report.readBack.size() > mostAccountsShown) {
        text += fmt::format("read back: {} more, which --json lists\n", report.readBack.size() - mostAccountsShown);
    }
    for (const std::string& gap : report.notExamined) {
        text += fmt::format("not examined: {}\n", printableLine(gap));
    }
    if (hasErrors) {
        return text + "clcheck: fix the errors first; a suspect is only evidence, and may follow from them\n";
    }
    if (!report.suspects.empty()) {
        return text + "clcheck: a suspect is only evidence, and correct code can show the same\n";
    }
    constexpr std::string_view exec = "clcheck exec";
    const bool isRepeatable = !runs.empty() && runs.front().reproduce.starts_with(exec);
    return text + fmt::format(
                      "clcheck: no error and no suspect was found, which does not show that the program is right\n"
                      "  = help: a wrong formula leaves no trace. Save a launch with\n"
                      "            clcheck exec --capture captured --capture-launches 1{}\n"
                      "          give that case a reference, and `clcheck run` names the line whose values are wrong\n",
                      isRepeatable ? printableLine(runs.front().reproduce.substr(exec.size())) : " -- PROGRAM");
}

}  // namespace clcheck
