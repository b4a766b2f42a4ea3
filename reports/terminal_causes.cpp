#include "reports/terminal_causes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/results/same_line.hpp"
#include "core/support/listing.hpp"
#include "core/support/text.hpp"
#include "diagnose/causes/causes.hpp"
#include "reports/diagnostic_text.hpp"
#include "reports/outcome.hpp"
#include "reports/source_paths.hpp"

namespace clcheck {
namespace {

using Findings = std::vector<const Finding*>;

/// With more findings than this, a cause quotes only the line to change.
constexpr std::size_t mostFindingsWithSnippets = 3;

class CauseText {
public:
    CauseText(const Cause& cause, const RunResult& run, TerminalStyle style)
        : cause_(cause),
          run_(run),
          root_(run.findings[cause.findings.front()]),
          text_(run, style, std::max(cause.location.line, highestLineOf(root_))) {
        text_.addHeadline(root_, isGuess() ? root_.message : cause.message);
    }

    std::string whole() {
        if (cause_.message == root_.message && cause_.location == root_.location) {
            text_.addSite(root_);
            addOtherFindings();
            text_.addHelp(cause_.help, root_);
            return text_.finish();
        }
        const std::span<const Note> leading = leadingNotesOf(root_);
        if (isGuess()) {
            text_.addPlace(root_.location, occurrencesOf(root_));
            addNotes(leading);
            addOtherFindings();
            text_.addRemark("cause", cause_.message);
            if (cause_.location != root_.location) {
                text_.addPlace(cause_.location);
            }
        } else {
            addOriginAndSite();
            addNotes(leading);
            addOtherFindings();
        }
        text_.addRemark("help", cause_.help);
        addNotes(std::span(root_.notes).subspan(leading.size()));
        return text_.finish();
    }

    std::string toldUnder(const RunResult& teller) {
        text_.addRemark("note", fmt::format("see `{}` for this cause, at {}", runName(teller),
                                            placeInWords(cause_.location, run_)));
        addSiteInWords("here", root_);
        addOtherFindings();
        return text_.finish();
    }

private:
    /// The headline then tells what was seen.
    [[nodiscard]] bool isGuess() const { return root_.origin && root_.origin->isGuess; }
    [[nodiscard]] bool isBrief() const { return cause_.findings.size() > mostFindingsWithSnippets; }

    void addOriginAndSite() {
        text_.addPlace(cause_.location);
        if (isBrief() || isOnSameLine(cause_.location, root_.location)) {
            addSiteInWords("seen", root_);
        } else {
            text_.addRemark("seen", root_.message);
            text_.addPlace(root_.location, occurrencesOf(root_));
        }
    }

    void addNotes(std::span<const Note> notes) {
        for (const Note& note : notes) {
            if (note.location != cause_.location || note.role != NoteRole::Declaration) {
                const bool isQuoted =
                    isOnSameLine(note.location, cause_.location) || isOnSameLine(note.location, root_.location);
                text_.addNote(isBrief() || isQuoted ? Note{inWords(note)} : note);
            }
        }
    }

    void addSiteInWords(std::string_view label, const Finding& finding) {
        const std::string place = shortPlace(finding.location);
        const std::string times = occurrencesOf(finding);
        text_.addRemark(label, fmt::format("{}{}{}", place.empty() ? "" : place + ": ", finding.message,
                                           times.empty() ? "" : " (" + times + ")"));
    }

    /// One line for each kind and severity.
    void addOtherFindings() {
        std::vector<Findings> sorts;
        for (const std::size_t index : std::span(cause_.findings).subspan(1)) {
            const Finding* finding = &run_.findings[index];
            const auto sort = std::ranges::find(sorts, labelOf(*finding),
                                                [](const Findings& known) { return labelOf(*known.front()); });
            (sort == sorts.end() ? sorts.emplace_back() : *sort).push_back(finding);
        }
        for (const Findings& sort : sorts) {
            const Finding& first = *sort.front();
            if (first.kind == root_.kind && first.kind != Kind::Mismatch && !isAboutHost(first.kind)) {
                const char* noun = first.severity == root_.severity ? "more site" : "warning";
                text_.addRemark("also", counted(sort.size(), noun) + atLinesOf(sort));
                continue;
            }
            // The place of an output's finding is only its parameter.
            const bool isOfOutput = first.kind == Kind::Mismatch || first.kind == Kind::UnwrittenOutput;
            // Nothing ties a crash to what went wrong before it, and what is only warned of may be harmless.
            const bool isUnsure =
                first.kind == Kind::Crash || (first.kind == Kind::Mismatch && root_.severity != Severity::Error);
            const char* tie = isUnsure ? "may lead to" : "leads to";
            text_.addRemark(first.kind == root_.kind ? "also" : tie,
                            fmt::format("{}{}: {}{}", labelOf(first), isOfOutput ? "" : at(first.location),
                                        first.message, restOf(sort, isOfOutput)));
        }
    }

    [[nodiscard]] std::string restOf(const Findings& sort, bool isOfOutput) const {
        const Findings rest(sort.begin() + 1, sort.end());
        std::vector<std::string> names;
        std::ranges::transform(rest, std::back_inserter(names),
                               [](const Finding* finding) { return "`" + finding->object + "`"; });
        if (rest.empty()) {
            return {};
        }
        return isOfOutput ? "; also in " + listInWords(names, 4)
                          : fmt::format("; {} more{}", rest.size(), atLinesOf(rest));
    }

    [[nodiscard]] std::string lineName(const Location& place) const {
        return place.file == cause_.location.file ? std::to_string(place.line)
                                                  : fmt::format("{}:{}", shownSourcePath(run_, place.file), place.line);
    }

    [[nodiscard]] std::string atLinesOf(const Findings& findings) const {
        constexpr std::size_t mostLines = 8;
        std::set<std::pair<std::string, unsigned>> lines;
        for (const Finding* finding : findings) {
            if (finding->location.line != 0) {
                lines.emplace(finding->location.file, finding->location.line);
            }
        }
        std::vector<std::string> names;
        std::ranges::transform(lines, std::back_inserter(names), [&](const auto& line) {
            return lineName({line.first, line.second});
        });
        if (names.empty()) {
            return {};
        }
        const char* noun = lines.begin()->first != cause_.location.file ? "" : (names.size() == 1 ? "line " : "lines ");
        return fmt::format(", at {}{}", noun, listInWords(names, mostLines));
    }

    [[nodiscard]] std::string shortPlace(const Location& place) const {
        return place.line != 0 && place.file == cause_.location.file ? "line " + lineName(place)
                                                                     : placeInWords(place, run_);
    }

    [[nodiscard]] std::string at(const Location& place) const {
        return place.line == 0 ? "" : " at " + shortPlace(place);
    }

    [[nodiscard]] std::string inWords(const Note& note) const {
        return note.location.line == 0 ? note.message : fmt::format("{} ({})", note.message, shortPlace(note.location));
    }

    const Cause& cause_;
    const RunResult& run_;
    const Finding& root_;
    DiagnosticText text_;
};

/// The first run of the program that has a root of the cause.
const RunResult& tellerOf(const Cause& cause, const RunResult& run, std::span<const RunResult> others) {
    const auto teller = std::ranges::find_if(others, [&](const RunResult& other) {
        return isPartOfProgram(run) && isPartOfProgram(other) && other.device == run.device &&
               std::ranges::any_of(other.causes, [&](const Cause& counterpart) {
                   const Finding& root = other.findings[counterpart.findings.front()];
                   return cause.location.line != 0 && counterpart.location == cause.location &&
                          counterpart.message == cause.message &&
                          (root.origin ? root.origin->location : root.location) == cause.location;
               });
    });
    return teller == others.end() ? run : *teller;
}

/// Whether the cause's own text is all that there is to say of the finding.
bool isToldWhole(const Cause& cause, const RunResult& run, std::size_t index) {
    const Finding& finding = run.findings[index];
    return index == cause.findings.front() && cause.message == finding.message && cause.location == finding.location;
}

/// A warning may be harmless, so the first error that is put down to it keeps its own text.
std::optional<std::size_t> errorUnderWarning(const Cause& cause, const RunResult& run) {
    const auto error = std::ranges::find(cause.findings, Severity::Error,
                                         [&](std::size_t index) { return run.findings[index].severity; });
    return error == cause.findings.begin() || error == cause.findings.end() ? std::nullopt : std::optional(*error);
}

}  // namespace

std::string renderCauses(const RunResult& run, std::span<const RunResult> others, TerminalStyle style) {
    std::string text;
    std::string sites;
    std::set<std::size_t> explained;
    bool leavesOut = false;
    for (const Cause& cause : run.causes) {
        const RunResult& teller = tellerOf(cause, run, others);
        CauseText causeText(cause, run, style);
        text += &teller == &run ? causeText.whole() : causeText.toldUnder(teller);
        const auto shown = errorUnderWarning(cause, run);
        text += shown ? renderFinding(run.findings[*shown], run, style) : "";
        for (const std::size_t index : cause.findings) {
            explained.insert(index);
            if (index != shown && (&teller != &run || !isToldWhole(cause, run, index))) {
                leavesOut = leavesOut || index != cause.findings.front();
                sites += style.showsAllSites ? renderFinding(run.findings[index], run, style) : "";
            }
        }
    }
    for (std::size_t index = 0; index < run.findings.size(); ++index) {
        text += explained.contains(index) ? "" : renderFinding(run.findings[index], run, style);
    }
    if (!sites.empty()) {
        return fmt::format("{}{}\n\n{}", text, paint("-- the sites, cause by cause", Ink::Cyan, style), sites);
    }
    return leavesOut ? fmt::format("{}{} behind {}{}\n\n", text, counted(run.causes.size(), "cause"),
                                   counted(explained.size(), "finding"),
                                   style.offersAllSites ? "; --all-sites prints each" : "")
                     : text;
}

}  // namespace clcheck
