#include "reports/unmatched_suppressions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "diagnose/causes/causes.hpp"
#include "diagnose/suppress/matching.hpp"
#include "reports/checks_made.hpp"
#include "reports/printable.hpp"

namespace clcheck {
namespace {

/// How far a run has looked for what an entry names.
enum class EntryTrial { NoKernel, NoCheck, InPart, Whole };

bool hasEndedEarly(const RunResult& run) {
    return run.verdict == Verdict::Skipped || std::ranges::any_of(run.findings, [](const Finding& finding) {
               return !canBeSilenced(finding.kind) && finding.kind != Kind::Mismatch;
           });
}

bool isRunOfHost(const RunResult& run) {
    return isPartOfProgram(run) && run.caseName == "(host)";
}

EntryTrial trialOfEntry(const Suppression& entry, const RunResult& run) {
    const auto isNamed = [&](const std::string& kernel) { return matchesShellPattern(entry.kernel, kernel); };
    const auto hasKind = [&](const CheckSet& checks) { return !entry.kind || checks.has(*entry.kind); };
    // The host has a run of its own only if something is found there.
    if (isPartOfProgram(run) && isNamed("(host)") &&
        (!entry.kernel.empty() || (entry.kind && isAboutHost(entry.kind->kind)))) {
        if (!hasKind(run.checks)) {
            return EntryTrial::NoCheck;
        }
        return hasEndedEarly(run) ? EntryTrial::InPart : EntryTrial::Whole;
    }
    if (isRunOfHost(run) ||
        (isPartOfProgram(run) ? !isNamed(run.caseName) : std::ranges::none_of(run.kernels, isNamed))) {
        return EntryTrial::NoKernel;
    }
    if (run.checkedLaunches == 0 || !hasKind(checksMadeIn(run).atAll) ||
        (entry.kind && isAboutHost(entry.kind->kind) && !isPartOfProgram(run))) {
        return EntryTrial::NoCheck;
    }
    const bool hasGap = run.uncheckedLaunches != 0 || hasEndedEarly(run) || !hasKind(checksMadeIn(run).wholly) ||
                        (!entry.kind && run.checks.members().size() < CheckSet().members().size());
    return hasGap ? EntryTrial::InPart : EntryTrial::Whole;
}

EntryTrial trialOfEntry(const Suppression& entry, std::span<const RunResult> runs) {
    std::set<EntryTrial> trials;
    for (const RunResult& run : runs) {
        trials.insert(trialOfEntry(entry, run));
    }
    trials.erase(EntryTrial::NoKernel);
    if (trials.empty()) {
        return EntryTrial::NoKernel;
    }
    return trials.size() == 1 ? *trials.begin() : EntryTrial::InPart;
}

std::string entryInWords(const Suppression& entry) {
    return (entry.kind ? nameOf(*entry.kind) : "any finding") + (entry.kernel.empty() ? "" : " in " + entry.kernel) +
           (entry.code.empty() ? "" : " at `" + entry.code + "`");
}

}  // namespace

std::vector<std::string> unmatchedSuppressionsInWords(std::span<const RunResult> runs,
                                                      const std::vector<Suppression>& entries) {
    std::set<std::size_t> matched;
    for (const RunResult& run : runs) {
        for (const Finding& finding : run.silenced) {
            matched.insert(finding.silencedBy.begin(), finding.silencedBy.end());
        }
    }
    std::vector<std::string> lines;
    std::map<EntryTrial, std::vector<std::string>> untried;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        if (matched.contains(index)) {
            continue;
        }
        const Suppression& entry = entries[index];
        if (const EntryTrial trial = trialOfEntry(entry, runs); trial < EntryTrial::InPart) {
            untried[trial].push_back(entry.place.inWords());
        } else {
            lines.push_back(fmt::format("{}: this suppression matched nothing in this run{}: {}", entry.place.inWords(),
                                        trial == EntryTrial::InPart ? ", whose check was incomplete" : "",
                                        entryInWords(entry)));
        }
    }
    for (const auto& [trial, places] : untried) {
        lines.push_back(fmt::format("{}: {} not tried, since {}", fmt::join(places, ", "),
                                    places.size() == 1 ? "this suppression was" : "these suppressions were",
                                    trial == EntryTrial::NoKernel ? "no such kernel ran" : "that check was not made"));
    }
    std::ranges::transform(lines, lines.begin(), printableLine);
    return lines;
}

}  // namespace clcheck
