#include "reports/accept_findings.hpp"

#include <algorithm>

#include "diagnose/suppress/matching.hpp"
#include "diagnose/suppress/suppression_file.hpp"
#include "reports/outcome.hpp"

namespace clcheck {
namespace {

/// The pattern for just this text.
std::string literalPattern(std::string_view text) {
    std::string pattern;
    for (const char letter : text) {
        pattern += std::string_view("*?[\\").find(letter) == std::string_view::npos ? "" : "\\";
        pattern += letter;
    }
    return pattern;
}

std::string startOfCode(const std::string& code) {
    constexpr std::size_t enough = 50;
    const std::size_t end = code.find(' ', enough);
    return end == std::string::npos ? code : code.substr(0, end) + " ...";
}

Suppression entryFor(const Finding& finding, const RunResult& run) {
    const CodeSite& site = *finding.code;
    // Which of these a race is reported as depends on the order in which the groups happen to run.
    const bool dependsOnOrder = finding.rule == Rule::RaceInGroup || finding.rule == Rule::RaceAcrossGroups ||
                                finding.rule == Rule::RaceInSubGroup;
    Suppression entry{.kind = dependsOnOrder ? Selector(Kind::Race) : Selector::of(finding),
                      .kernel = site.kernel,
                      .severity = finding.severity,
                      .function = literalPattern(site.function),
                      .object = literalPattern(finding.object),
                      .about = namesIn(finding),
                      .code = site.statement,
                      .at = site.expression == site.statement ? "" : site.expression,
                      .macros = site.macros,
                      .accesses = site.accesses,
                      .after = startOfCode(site.previousStatement),
                      .count = 1};
    // The name of generated source changes with its text, and a kernel's name already says which source is meant.
    const std::filesystem::path file = finding.location.file;
    if (run.mainSource.empty() && file.extension() != ".cl") {
        entry.file = literalPattern(file.filename().string());
        // A call's span is only as good as the compiler's debug information.
        entry.at.clear();
        entry.macros.clear();
    }
    entry.line = site.statement.empty() ? finding.location.line : 0;
    return entry;
}

/// Those of its findings that the entries would leave, one for each place.
std::vector<Finding> findingsLeftBy(const std::vector<Suppression>& entries, const RunResult& run) {
    std::vector<Finding> findings = run.silenced;
    std::erase_if(findings, [](const Finding& finding) { return finding.silencedBy.empty(); });
    const std::size_t silenced = findings.size();
    std::ranges::copy_if(run.findings, std::back_inserter(findings), [&](const Finding& finding) {
        return finding.code && canBeSilenced(finding.kind) && !isAnticipated(finding, run);
    });
    std::vector<Finding*> open(findings.size());
    std::ranges::transform(findings, open.begin(), [](Finding& finding) {
        finding.silencedBy.clear();
        return &finding;
    });
    applySuppressions(entries, {}, open);
    std::vector<Finding> left;
    for (Finding& finding : std::span(findings).subspan(silenced)) {
        const auto isRepeat = [&](const Finding& other) {
            return other.location.line != 0 && isRepeatOf(other, finding);
        };
        if (finding.silencedBy.empty() && std::ranges::none_of(left, isRepeat)) {
            left.push_back(std::move(finding));
        }
    }
    return left;
}

}  // namespace

std::size_t acceptFindings(std::span<const RunResult> runs, const std::filesystem::path& file) {
    std::error_code isMissing;
    auto entries =
        std::filesystem::is_regular_file(file, isMissing) ? readSuppressions({file}) : std::vector<Suppression>();
    const auto present = std::ssize(entries);
    for (const RunResult& run : runs) {
        const auto ofEarlierRuns = std::ssize(entries);
        for (const Finding& finding : findingsLeftBy(entries, run)) {
            const Suppression entry = entryFor(finding, run);
            const auto same = std::find_if(entries.begin() + ofEarlierRuns, entries.end(), [&](Suppression other) {
                other.count = entry.count;
                return other == entry;
            });
            same == entries.end() ? entries.push_back(entry) : void(++same->count);
        }
    }
    return appendSuppressions(file, {entries.begin() + present, entries.end()});
}

}  // namespace clcheck
