#include "tools/why/find_suspects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/support/listing.hpp"
#include "diagnose/suppress/code_sites.hpp"
#include "intercept/session/journal_files.hpp"
#include "reports/terminal_suspects.hpp"
#include "tools/why/read_back.hpp"
#include "tools/why/replay_plan.hpp"
#include "tools/why/suspect_places.hpp"
#include "tools/why/warning_leads.hpp"

namespace clcheck {
namespace {

using suspects::Lead;

constexpr std::size_t mostSuspects = 5;
/// Several stacks can end at one line, so more are placed than are shown.
constexpr std::size_t mostLeadsPlaced = 60;
constexpr std::size_t mostNames = 4;

void addGaps(std::vector<std::string>& gaps, const Journal& journal, const ReplayResults& replays) {
    std::set<std::uint32_t> launched;
    std::set<std::uint32_t> sampled;
    for (const JournalEntry& entry : journal.entries) {
        if (entry.kind == CommandKind::Launch && !entry.isRefused) {
            (entry.sample.empty() ? launched : sampled).insert(entry.kernel);
        }
    }
    std::vector<std::string> names;
    for (const std::uint32_t kernel : launched) {
        if (!sampled.contains(kernel)) {
            names.push_back("`" + journal.kernels[kernel].signature.name + "`");
        }
    }
    if (!names.empty()) {
        gaps.push_back(
            fmt::format("the code of {}: a launch is not replayed if it is left out, is unchecked, has over 128 MiB, "
                        "follows stored pointers or waits for the host",
                        listInWords(names, mostNames)));
    }
    if (!replays.failures.empty()) {
        const auto& [kernel, reason] = *replays.failures.begin();
        gaps.push_back(fmt::format("a replay of `{}`{} failed: {}", kernel,
                                   replays.failures.size() > 1 ? ", and of other kernels," : "", reason));
    }
    if (replays.ranOutOfTime) {
        gaps.emplace_back("some replays, since their time ran out; --replay-time gives them more, and --kernels fewer");
    }
    if (journal.gap) {
        gaps.emplace_back("the commands in the middle of this long run");
    }
}

/// The error has already led the user to that line.
bool isAtError(const Suspect& suspect, const std::vector<RunResult>& runs) {
    return suspect.location.line != 0 && std::ranges::any_of(runs, [&](const RunResult& run) {
               return std::ranges::any_of(run.causes, [&](const Cause& cause) {
                   return cause.location.file == suspect.location.file &&
                          cause.location.line == suspect.location.line && explainsError(cause, run);
               });
           });
}

/// The layer's log still has what the user has silenced. The runs have other places, but know the code.
bool isSilenced(const Finding& logged, const CodeSite& site, const std::vector<RunResult>& runs) {
    const auto keyOf = [](const Finding& finding, const CodeSite& code) {
        return std::tie(finding.rule, finding.severity, finding.object, code.kernel, code.function, code.statement,
                        code.expression, code.previousStatement);
    };
    const auto isAmong = [&](std::vector<Finding> RunResult::*findings) {
        return std::ranges::any_of(runs, [&](const RunResult& run) {
            return std::ranges::any_of(run.*findings, [&](const Finding& finding) {
                return finding.code && keyOf(finding, *finding.code) == keyOf(logged, site);
            });
        });
    };
    return isAmong(&RunResult::silenced) && !isAmong(&RunResult::findings);
}

std::multimap<std::string, Finding> unsilencedFindingsByKernel(const WatchedProgram& program) {
    std::multimap<std::string, Finding> findings;
    for (const LoggedKernel& kernel : program.kernels) {
        CodeSites sites(kernel.run.sources);
        for (const Finding& finding : kernel.run.findings) {
            if (!isSilenced(finding, sites.siteOf(finding, kernel.run.caseName), program.runs)) {
                findings.emplace(kernel.run.caseName, finding);
            }
        }
    }
    return findings;
}

}  // namespace

SuspectReport findSuspects(const WatchedProgram& program, const std::vector<std::string>& command,
                           const ReplayDeadlines& deadlines) {
    const std::filesystem::path samples = sampleFolderIn(program.session.folder);
    SuspectReport report;
    std::vector<Lead> leads;
    std::ranges::transform(program.hostTypes.suspects, std::back_inserter(leads),
                           [](const Suspect& doubt) { return Lead{doubt}; });
    std::vector<std::filesystem::path> folders = journalsIn(program.session.folder);
    std::ranges::reverse(folders);
    for (const std::filesystem::path& folder : folders) {
        const Journal journal = readJournal(folder);
        const ReplayResults replays = runReplays(planReplays(journal, program.runs), samples, deadlines);
        suspects::Inquiry inquiry(journal, replays.surveys);
        inquiry.findings = unsilencedFindingsByKernel(program);
        suspects::findLeads(inquiry);
        std::ranges::move(inquiry.leads, std::back_inserter(leads));
        suspects::append(report.readBack, accountsOfReads(inquiry, samples));
        addGaps(report.notExamined, journal, replays);
        for (const JournalKernel& kernel : journal.kernels) {
            report.sources.insert(kernel.sources.begin(), kernel.sources.end());
        }
        leads = suspects::rankLeads(std::move(leads));
        leads.resize(std::min(leads.size(), mostLeadsPlaced));
    }
    std::ranges::sort(report.notExamined);
    report.notExamined.erase(std::unique(report.notExamined.begin(), report.notExamined.end()),
                             report.notExamined.end());
    placeLeads(leads, report, command);
    const std::vector<Lead> warnings = leadsOfWarnings(program.runs, report.sources);
    leads.insert(leads.begin(), warnings.begin(), warnings.end());
    for (Lead& lead : suspects::rankLeads(std::move(leads))) {
        if (report.suspects.size() < mostSuspects &&
            (lead.suspect.isTested || !isAtError(lead.suspect, program.runs))) {
            std::erase_if(lead.suspect.evidence,
                          [](const Note& note) { return note.location.line == 0 && note.needsPlace; });
            report.suspects.push_back(std::move(lead.suspect));
        }
    }
    return report;
}

}  // namespace clcheck
