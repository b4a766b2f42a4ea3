#include "tools/cli/search_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/support/shell_word.hpp"
#include "core/support/text.hpp"

namespace clcheck {
namespace {

/// Until they are shrunk, changed numbers are too many to list.
std::string describeFirstFailure(Overrides input) {
    std::vector<std::string> parts;
    for (const auto& [buffer, patch] : std::exchange(input.patches, {})) {
        parts.push_back(fmt::format("{} in `{}`", counted(patch.size(), "changed number"), buffer));
    }
    std::vector<std::string> words = input.asOptions();
    std::ranges::transform(words, words.begin(), [](const std::string& word) { return shellWord(word); });
    if (!words.empty()) {
        parts.insert(parts.begin(), fmt::format("{}", fmt::join(words, " ")));
    }
    return parts.empty() ? "the case's own input" : fmt::format("{}", fmt::join(parts, " and "));
}

std::string whySearchEnded(const std::string& ending) {
    static const std::map<std::string, std::string> reasons{
        {"budget", ", when the time was up; --budget gives more"},
        {"saturated", ", when nothing new had turned up for long"},
        {"complete", "; the case allows no others"},
        {"stuck", ", when no other was found that is legal and not too large"}};
    return reasons.contains(ending) ? reasons.at(ending) : "";
}

std::string listTriedChanges(const char* heading, const std::vector<TriedChange>& changes) {
    std::vector<std::string> parts;
    parts.reserve(changes.size());
    for (const TriedChange& change : changes) {
        parts.push_back(fmt::format("{} ({})", change.name, grouped(change.inputs)));
    }
    return parts.empty() ? "" : fmt::format("  {}: {}\n", heading, fmt::join(parts, ", "));
}

std::string listWhatWasTried(const SearchSummary& search) {
    std::string text;
    for (const TriedParam& param : search.params) {
        text +=
            fmt::format("  {}: {} from {} to {}\n", param.name, counted(param.values, "value"), param.low, param.high);
    }
    text += listTriedChanges("contents", search.fills) + listTriedChanges("chosen by", search.mutations);
    const std::string branches = fmt::format(" and {} of {} branches", search.branchesReached, search.branches);
    return text + fmt::format("  reached: {} of {}{}, in {:.1f} s\n", search.linesReached,
                              counted(search.lines, "line"), search.branches == 0 ? "" : branches, search.seconds);
}

}  // namespace

std::string describeSearch(const Exploration& found, TerminalStyle style) {
    const RunResult& result = found.result;
    const std::string name = fmt::format("{} {}", result.caseName, result.variant);
    if (!result.search) {
        return fmt::format("{}: skipped: {}\n", name, result.reason);
    }
    const SearchSummary& search = *result.search;
    std::string text;
    if (found.failure) {
        text =
            fmt::format("{}{}: input {} of the search failed, with {}.\nThe smallest failing input found:\n\n  {}\n\n",
                        renderRun(result, style), name, grouped(search.inputs),
                        describeFirstFailure(found.firstFailure), result.reproduce);
        for (const std::string& change : search.changes) {
            text += "It changes " + change + ".\n";
        }
    } else if (search.doubt.empty()) {
        text = fmt::format("{}: no failure in {}{}.\n", name, counted(search.inputs, "input"),
                           whySearchEnded(search.ending));
    } else {
        text = fmt::format("{}: inconclusive: {}.\n", name, search.doubt);
    }
    text += found.failure ? "" : listWhatWasTried(search);
    for (const std::string& note : search.notes) {
        text += "  note: " + note + "\n";
    }
    return text;
}

}  // namespace clcheck
