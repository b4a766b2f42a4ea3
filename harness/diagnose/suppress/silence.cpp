#include "diagnose/suppress/silence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/text.hpp"
#include "diagnose/suppress/code_sites.hpp"
#include "diagnose/suppress/ignore_comment.hpp"
#include "diagnose/suppress/matching.hpp"

namespace clcheck {
namespace {

std::vector<IgnoreComment> commentsAt(const RunResult& run, const Location& place) {
    const auto source = run.sources.find(place.file);
    return source == run.sources.end() ? std::vector<IgnoreComment>{} : ignoreCommentsFor(source->second, place.line);
}

bool isSilencedByComment(const Finding& finding, const RunResult& run) {
    return canBeSilenced(finding.kind) && std::ranges::any_of(placesOf(finding), [&](const Location& place) {
               return std::ranges::any_of(commentsAt(run, place),
                                          [&](const auto& comment) { return comment.kinds.covers(finding); });
           });
}

void addNoteOnce(Finding& finding, const std::string& message) {
    if (std::ranges::count(finding.notes, message, &Note::message) == 0) {
        finding.notes.push_back({message});
    }
}

void pointOutMisspeltComments(Finding& finding, const RunResult& run) {
    for (const IgnoreComment& comment : commentsAt(run, finding.location)) {
        if (!comment.unknownKind.empty()) {
            addNoteOnce(finding, fmt::format("the ignore comment names '{}', which is not a kind; this one is '{}'",
                                             comment.unknownKind, nameOf(finding.kind)));
        }
    }
}

/// Says why the entry that comes nearest does not cover it.
void pointOutNearEntry(Finding& finding, const std::vector<Suppression>& suppressions) {
    std::string note;
    for (const Suppression& entry : suppressions) {
        if (entry.place.line == 0 || !namesSiteOf(entry, finding)) {
            continue;
        }
        const std::string place = entry.place.inWords();
        if (const std::string* macro = firstUnlisted(finding.code->macros, entry.macros)) {
            note = fmt::format("{} accepts this fault, but the macro has changed to `{}`", place, *macro);
        } else if (const std::string* access = firstUnlisted(finding.code->accesses, entry.accesses)) {
            note = fmt::format("{} accepts a race here, but `{}` is new, and may race with it too", place, *access);
        } else {
            note = fmt::format(
                "{} accepts this fault at {}, and the same code now has it at more; any of them may be "
                "the new one",
                place, counted(entry.count, "place"));
            break;
        }
    }
    if (!note.empty()) {
        addNoteOnce(finding, note);
    }
}

}  // namespace

void silence(RunResult& run, std::string_view kernel, const std::vector<Suppression>& suppressions) {
    CodeSites sites(run.sources);
    std::vector<Finding*> open;
    for (Finding& finding : run.findings) {
        if (!finding.code && canBeSilenced(finding.kind)) {
            finding.code = sites.siteOf(finding, kernel);
        }
        if (!isSilencedByComment(finding, run)) {
            open.push_back(&finding);
        }
    }
    applySuppressions(suppressions, run.silenced, open);
    std::vector<Finding> kept;
    for (Finding& finding : run.findings) {
        if (!finding.silencedBy.empty() || isSilencedByComment(finding, run)) {
            run.silenced.push_back(std::move(finding));
        } else {
            pointOutMisspeltComments(finding, run);
            pointOutNearEntry(finding, suppressions);
            kept.push_back(std::move(finding));
        }
    }
    run.findings = std::move(kept);
}

}  // namespace clcheck
