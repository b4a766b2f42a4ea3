#include "diagnose/suppress/silence.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

#include "diagnose/suppress/ignore_comment.hpp"

namespace clcheck {
namespace {

bool matchesPattern(const std::string& pattern, const std::string& text) {
    return pattern.empty() || pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool covers(const Suppression& suppression, const std::string& kernel, const Finding& finding, const Location& place) {
    return (!suppression.kind || suppression.kind->matches(finding)) &&
           (suppression.line == 0 || suppression.line == place.line) && matchesPattern(suppression.kernel, kernel) &&
           (matchesPattern(suppression.file, place.file) || matchesPattern("*/" + suppression.file, place.file));
}

/// Which of its two lines a race is reported at can change from run to run, so either one silences it.
std::vector<Location> placesOf(const Finding& finding) {
    std::vector<Location> places{finding.location};
    for (const Note& note : finding.notes) {
        if (finding.kind == Kind::Race && note.location.line != 0) {
            places.push_back(note.location);
        }
    }
    return places;
}

std::vector<IgnoreComment> commentsAt(const RunResult& run, const Location& place) {
    const auto source = run.sources.find(place.file);
    return source == run.sources.end() ? std::vector<IgnoreComment>{} : ignoreCommentsFor(source->second, place.line);
}

bool isSilenced(const Finding& finding, const RunResult& run, const std::string& kernel,
                const std::vector<Suppression>& suppressions) {
    const auto silencedAt = [&](const Location& place) {
        return std::ranges::any_of(suppressions,
                                   [&](const auto& entry) { return covers(entry, kernel, finding, place); }) ||
               std::ranges::any_of(commentsAt(run, place),
                                   [&](const auto& comment) { return comment.kinds.covers(finding); });
    };
    return canBeSilenced(finding.kind) && std::ranges::any_of(placesOf(finding), silencedAt);
}

void pointOutMisspeltComments(Finding& finding, const RunResult& run) {
    for (const IgnoreComment& comment : commentsAt(run, finding.location)) {
        const std::string message = fmt::format("the ignore comment names '{}', which is not a kind; this one is '{}'",
                                                comment.unknownKind, nameOf(finding.kind));
        if (!comment.unknownKind.empty() && std::ranges::count(finding.notes, message, &Note::message) == 0) {
            finding.notes.push_back({message});
        }
    }
}

}  // namespace

void silence(RunResult& run, std::string_view kernel, const std::vector<Suppression>& suppressions) {
    std::vector<Finding> kept;
    for (Finding& finding : run.findings) {
        if (isSilenced(finding, run, std::string(kernel), suppressions)) {
            run.silenced.push_back(std::move(finding));
        } else {
            pointOutMisspeltComments(finding, run);
            kept.push_back(std::move(finding));
        }
    }
    run.findings = std::move(kept);
}

std::vector<Suppression> suppressionsFor(const RunResult& run, std::string_view kernel) {
    std::vector<Suppression> suppressions;
    for (const Finding& finding : run.findings) {
        if (!canBeSilenced(finding.kind)) {
            continue;
        }
        // The name of generated source changes with its text; the kernel's name already says which file is meant.
        const auto& file = finding.location.file;
        suppressions.push_back({.kind = finding.kind,
                                .kernel = std::string(kernel),
                                .file = file == run.mainSource ? "" : std::filesystem::path(file).filename().string(),
                                .line = finding.location.line});
    }
    return suppressions;
}

}  // namespace clcheck
