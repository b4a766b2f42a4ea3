#pragma once

#include <span>
#include <string>
#include <string_view>

#include "reports/paint.hpp"
#include "reports/snippet.hpp"

namespace clcheck {

/// Printable text whose later lines start under its first, so that it cannot pass for a diagnostic of its own.
std::string hanging(std::string_view text, std::size_t indent);

/// Such as "error[race]".
std::string labelOf(const Finding& finding);
/// Such as "blur.cl:3:5"; empty for no place.
std::string placeInWords(const Location& location, const RunResult& run);
/// Such as "12 times, for example in work-item (3, 0, 0)".
std::string occurrencesOf(const Finding& finding);
/// Of its site and its notes.
unsigned highestLineOf(const Finding& finding);

/// Those before the first that names a line of the host program. The others follow the help, which they would bury.
std::span<const Note> leadingNotesOf(const Finding& finding);

/// One diagnostic in a compiler's layout, which is written from top to bottom.
class DiagnosticText {
public:
    DiagnosticText(const RunResult& run, TerminalStyle style, unsigned highestLine);

    /// Under the finding's label, and in its colour from then on.
    void addHeadline(const Finding& finding, std::string_view message);
    void addHeadline(std::string_view label, Ink ink, std::string_view message);
    /// The source line, with carets and a label under the span.
    void addPlace(const Location& location, std::string_view label = {});
    /// The same without the source line, if that is the one that was shown last.
    void addMark(const Location& location, std::string_view label);
    /// The finding's place, how often it happened, and its leading notes with their places.
    void addSite(const Finding& finding);
    /// The help, and then the finding's other notes.
    void addHelp(std::string_view help, const Finding& finding);
    void addNote(const Note& note);
    void addRemark(std::string_view label, std::string_view message);

    [[nodiscard]] std::string finish() const { return text_ + "\n"; }

private:
    void addSnippet(const Location& location, char marker, Ink ink, std::string_view label);
    void addCarets(const Snippet& snippet, char marker, Ink ink, std::string_view label);
    [[nodiscard]] std::string blue(std::string_view text) const { return paint(text, Ink::Blue, style_); }

    const RunResult& run_;
    TerminalStyle style_;
    Ink ink_ = Ink::Red;
    std::string margin_;
    std::string shownLine_;
    std::string text_;
};

}  // namespace clcheck
