#include "reports/diagnostic_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/text.hpp"
#include "reports/printable.hpp"
#include "reports/snippet.hpp"
#include "reports/source_paths.hpp"

namespace clcheck {

std::string hanging(std::string_view text, std::size_t indent) {
    std::string result;
    for (const char character : printable(text.substr(0, text.find_last_not_of("\r\n") + 1))) {
        result += character;
        result.append(character == '\n' ? indent : 0, ' ');
    }
    return result;
}

std::string labelOf(const Finding& finding) {
    return fmt::format("{}[{}]", finding.severity == Severity::Error ? "error" : "warning", nameOf(finding.kind));
}

std::string placeInWords(const Location& location, const RunResult& run) {
    if (location.file.empty()) {
        return {};
    }
    std::string place = printableLine(shownSourcePath(run, location.file));
    place += location.line == 0 ? "" : fmt::format(":{}", location.line);
    return place + (location.line == 0 || location.column == 0 ? "" : fmt::format(":{}", location.column));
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

unsigned highestLineOf(const Finding& finding) {
    unsigned highest = finding.location.line;
    for (const Note& note : finding.notes) {
        highest = std::max(highest, note.location.line);
    }
    return highest;
}

std::span<const Note> leadingNotesOf(const Finding& finding) {
    return {finding.notes.begin(), std::ranges::find_if(finding.notes, [](const Note& note) {
                return note.role == NoteRole::Call || note.role == NoteRole::Writer;
            })};
}

DiagnosticText::DiagnosticText(const RunResult& run, TerminalStyle style, unsigned highestLine)
    : run_(run), style_(style), margin_(std::max<std::size_t>(std::to_string(highestLine).size(), 2), ' ') {}

void DiagnosticText::addHeadline(const Finding& finding, std::string_view message) {
    addHeadline(labelOf(finding), finding.severity == Severity::Error ? Ink::Red : Ink::Yellow, message);
}

void DiagnosticText::addHeadline(std::string_view label, Ink ink, std::string_view message) {
    ink_ = ink;
    text_ += fmt::format("{}: {}\n", paint(label, ink_, style_),
                         paint(hanging(message, margin_.size() + 3), Ink::Plain, style_));
}

void DiagnosticText::addPlace(const Location& location, std::string_view label) {
    addSnippet(location, '^', ink_, label);
}

void DiagnosticText::addMark(const Location& location, std::string_view label) {
    if (const auto snippet = snippetAt(location, run_); snippet && snippet->text == shownLine_) {
        addCarets(*snippet, '^', ink_, label);
    } else {
        addPlace(location, label);
    }
}

void DiagnosticText::addSite(const Finding& finding) {
    addPlace(finding.location, occurrencesOf(finding));
    for (const Note& note : leadingNotesOf(finding)) {
        addNote(note);
    }
}

void DiagnosticText::addHelp(std::string_view help, const Finding& finding) {
    addRemark("help", help);
    for (const Note& note : std::span(finding.notes).subspan(leadingNotesOf(finding).size())) {
        addNote(note);
    }
}

void DiagnosticText::addNote(const Note& note) {
    addRemark("note", note.message);
    if (note.location.line != 0) {
        addSnippet(note.location, '-', Ink::Blue, "");
    }
}

void DiagnosticText::addRemark(std::string_view label, std::string_view message) {
    if (!message.empty()) {
        text_ += fmt::format("{} {} {}: {}\n", margin_, blue("="), paint(label, Ink::Plain, style_),
                             hanging(message, margin_.size() + label.size() + 5));
    }
}

void DiagnosticText::addSnippet(const Location& location, char marker, Ink ink, std::string_view label) {
    if (!location.file.empty()) {
        text_ += fmt::format("{}{} {}\n", margin_, blue("-->"), placeInWords(location, run_));
    }
    const auto snippet = snippetAt(location, run_);
    if (!snippet) {
        addRemark("note", label);
        return;
    }
    shownLine_ = snippet->text;
    text_ += fmt::format("{} {}\n", margin_, blue("|"));
    text_ += fmt::format("{} {}\n", blue(fmt::format("{:>{}} |", location.line, margin_.size())), snippet->text);
    addCarets(*snippet, marker, ink, label);
}

void DiagnosticText::addCarets(const Snippet& snippet, char marker, Ink ink, std::string_view label) {
    const std::string marks = std::string(snippet.spanWidth, marker) + (label.empty() ? "" : " ");
    text_ += fmt::format("{} {} {}{}\n", margin_, blue("|"), std::string(snippet.spanStart, ' '),
                         paint(marks + printableLine(label), ink, style_));
}

}  // namespace clcheck
