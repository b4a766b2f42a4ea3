#include "reports/sarif.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/support/cache.hpp"
#include "reports/line_hash.hpp"
#include "reports/outcome.hpp"
#include "reports/printable.hpp"
#include "reports/sarif_parts.hpp"
#include "reports/terminal_mutants.hpp"

namespace clcheck {
namespace {

/// What becomes a result.
struct Alert {
    const RunResult* run = nullptr;
    Finding finding;  ///< For a cause: its root, with the cause's words and place.
    std::optional<std::size_t> cause;
    bool isCause = false;
    bool carriesFix = false;
};

std::vector<const Finding*> findingsOfCause(const Cause& cause, const RunResult& run) {
    std::vector<const Finding*> findings;
    for (const std::size_t index : cause.findings) {
        if (index < run.findings.size()) {
            findings.push_back(&run.findings[index]);
        }
    }
    return findings;
}

Finding causeAsFinding(const Cause& cause, const std::vector<const Finding*>& findings) {
    Finding lead = *findings.front();
    lead.location = cause.location.line > 0 ? cause.location : lead.location;
    lead.help = cause.help.empty() ? lead.help : cause.help;
    if (lead.message != cause.message) {
        lead.notes.insert(lead.notes.begin(), {lead.message, findings.front()->location});
        lead.message = cause.message;
    }
    return lead;
}

/// The causes, and then each finding that no cause stands in for.
std::vector<Alert> allAlertsOf(const RunResult& run) {
    std::vector<Alert> alerts;
    std::map<const Finding*, std::size_t> causeOf;
    std::vector<const Finding*> told;
    for (std::size_t index = 0; index < run.causes.size(); ++index) {
        const auto findings = findingsOfCause(run.causes[index], run);
        if (findings.empty()) {
            continue;
        }
        alerts.push_back({&run, causeAsFinding(run.causes[index], findings), index, true});
        const Location& place = alerts.back().finding.location;
        if (place.file == findings.front()->location.file && place.line == findings.front()->location.line) {
            told.push_back(findings.front());
        }
        for (const Finding* finding : findings) {
            causeOf.emplace(finding, index);
        }
    }
    for (const Finding& finding : run.findings) {
        if (std::ranges::count(told, &finding) == 0) {
            const auto cause = causeOf.find(&finding);
            alerts.push_back({&run, finding, cause == causeOf.end() ? std::nullopt : std::optional(cause->second)});
        }
    }
    return alerts;
}

/// GitHub ignores `suppressions`, so what a case expects must be left out. A patch needs a result to travel on, though.
std::vector<Alert> alertsOf(const RunResult& run) {
    std::vector<Alert> alerts = allAlertsOf(run);
    if (!alerts.empty() && run.fix && !run.fix->patch.empty()) {
        const auto error =
            std::ranges::find(alerts, Severity::Error, [](auto& alert) { return alert.finding.severity; });
        (error == alerts.end() ? alerts.front() : *error).carriesFix = true;
    }
    std::erase_if(alerts, [&](const Alert& alert) { return !alert.carriesFix && isAnticipated(alert.finding, run); });
    return alerts;
}

/// Code scanning refuses a result that has no file and line.
Location primaryPlaceOf(const Finding& finding, const RunResult& run) {
    Location place = finding.location;
    for (const std::string& file : {run.mainSource, std::filesystem::path(run.caseFile).filename().string(),
                                    run.sources.empty() ? run.caseName : run.sources.begin()->first}) {
        place.file = place.file.empty() ? file : place.file;
    }
    return place.line > 0 ? place : Location{place.file, 1};
}

std::string alertText(const Alert& alert) {
    const RunResult& run = *alert.run;
    std::string text = alert.finding.message;
    for (const Note& note : alert.finding.notes) {
        text += "\nnote: " + note.message;
    }
    if (alert.cause && !alert.isCause) {
        text += "\ncause: " + run.causes[*alert.cause].message;
    } else if (!alert.finding.help.empty()) {
        text += "\nhelp: " + alert.finding.help;
    }
    return fmt::format("{}\nin {} on {}", text, runName(run), run.device);
}

SarifJson relatedLocationsOf(const Alert& alert) {
    constexpr std::size_t mostShownOnGitHub = 100;
    const RunResult& run = *alert.run;
    std::vector<Note> notes = alert.finding.notes;
    if (alert.isCause) {
        const auto findings = findingsOfCause(run.causes[*alert.cause], run);
        for (const Finding* finding : std::span(findings).subspan(1)) {
            notes.push_back({fmt::format("{}: {}", nameOf(finding->kind), finding->message), finding->location});
        }
    } else if (alert.cause) {
        notes.push_back({run.causes[*alert.cause].message, run.causes[*alert.cause].location});
    }
    SarifJson related = SarifJson::array();
    for (const Note& note : notes) {
        if (note.location.line > 0 && related.size() < mostShownOnGitHub) {
            related.push_back(sarifLocation(note.location, run));
            related.back()["id"] = related.size();
            related.back()["message"] = sarifMessage(note.message);
        }
    }
    return related;
}

class ResultWriter {
public:
    SarifJson resultOf(const Alert& alert) {
        const RunResult& run = *alert.run;
        const Finding& finding = alert.finding;
        const Location place = primaryPlaceOf(finding, run);
        SarifJson result{{"ruleId", nameOf(finding.kind)},
                         {"ruleIndex", static_cast<int>(finding.kind)},
                         {"level", finding.severity == Severity::Error ? "error" : "warning"},
                         {"message", sarifMessage(alertText(alert))},
                         {"occurrenceCount", std::max<std::uint64_t>(finding.count, 1)},
                         {"locations", SarifJson::array({sarifLocation(place, run)})},
                         {"relatedLocations", relatedLocationsOf(alert)},
                         {"partialFingerprints", fingerprintsOf(nameOf(finding.kind), finding.object, place, run)},
                         {"suppressions", SarifJson::array()}};
        if (isAnticipated(finding, run)) {
            result["suppressions"].push_back(
                {{"kind", "external"}, {"justification", "The case expects or allows it."}});
        }
        if (alert.carriesFix) {
            result["fixes"] = SarifJson::array({sarifFix(*run.fix, run)});
        }
        SarifJson& properties = result["properties"];
        properties = {{"case", run.caseName}, {"variant", run.variant}, {"device", run.device}, {"driver", run.driver}};
        if (finding.rule) {
            properties["rule"] = idOf(*finding.rule);
        }
        if (alert.cause) {
            properties[alert.isCause ? "cause" : "followsFromCause"] = *alert.cause + 1;
        }
        return result;
    }

    SarifJson resultOf(const Mutant& mutant, const RunResult& run) {
        std::string text = "The case does not notice this mistake: " + mutant.message;
        text += mutant.remark.empty() ? "" : "\nnote: " + mutant.remark;
        text += mutant.witness.empty() ? "" : "\nnoticed with: " + mutant.witness;
        return {{"ruleId", unnoticedRuleId},
                {"ruleIndex", kindNames.size()},
                {"level", "note"},
                {"message", sarifMessage(fmt::format("{}\nin {} on {}", text, runName(run), run.device))},
                {"locations", SarifJson::array({sarifLocation(mutant.location, run)})},
                {"partialFingerprints", fingerprintsOf(unnoticedRuleId, mutant.message, mutant.location, run)},
                {"properties", {{"case", run.caseName}, {"variant", run.variant}, {"sort", mutant.sort}}}};
    }

private:
    SarifJson fingerprintsOf(std::string_view rule, const std::string& object, const Location& place,
                             const RunResult& run) {
        const auto source = run.sources.find(place.file);
        const std::string_view text = source == run.sources.end() ? std::string_view() : source->second;
        SarifJson prints{{"site/v1", contentHash(fmt::format("{}\n{}\n{}\n{}", rule, runName(run), object,
                                                             lineOfText(text, place.line)))}};
        const auto [entry, isNew] = lineHashes_.try_emplace(text);
        if (isNew && !text.empty()) {
            entry->second = lineHashesOf(text);
        }
        if (place.line <= entry->second.size()) {
            prints["primaryLocationLineHash"] = entry->second[place.line - 1];
        }
        return prints;
    }

    std::map<std::string_view, std::vector<std::string>> lineHashes_;  ///< By a file's text.
};

}  // namespace

std::string resultsToSarif(std::span<const RunResult> runs) {
    std::vector<Alert> alerts;
    SarifJson notices = SarifJson::array();
    for (const RunResult& run : runs) {
        const std::vector<Alert> ofRun = alertsOf(run);
        alerts.insert(alerts.end(), ofRun.begin(), ofRun.end());
        if (ofRun.empty() && run.verdict == Verdict::Fail) {
            notices.push_back({{"level", "error"}, {"message", sarifMessage(runName(run) + " failed: " + run.reason)}});
        }
    }
    std::stable_partition(alerts.begin(), alerts.end(), [](const Alert& alert) { return alert.isCause; });

    SarifJson analysis;
    analysis["tool"]["driver"] = {{"name", "clcheck"}, {"version", CLCHECK_VERSION}, {"rules", sarifRules()}};
    analysis["invocations"].push_back({{"executionSuccessful", true}, {"toolExecutionNotifications", notices}});
    analysis["columnKind"] = "unicodeCodePoints";
    analysis["results"] = SarifJson::array();
    ResultWriter writer;
    for (const Alert& alert : alerts) {
        analysis["results"].push_back(writer.resultOf(alert));
    }
    for (const RunResult& run : runs) {
        for (const Mutant* survivor : survivorsOf(run)) {
            analysis["results"].push_back(writer.resultOf(*survivor, run));
        }
    }
    if (analysis["results"].size() > alerts.size()) {
        analysis["tool"]["driver"]["rules"].push_back(sarifUnnoticedRule());
    }
    const SarifJson log{
        {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
        {"version", "2.1.0"},
        {"runs", SarifJson::array({analysis})}};
    return log.dump(2, ' ', false, SarifJson::error_handler_t::replace) + "\n";
}

}  // namespace clcheck
