#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "diagnose/explain/explain.hpp"
#include "diagnose/explain/wording.hpp"

namespace clcheck {
namespace {

bool canSpoilOutput(const Finding& finding) {
    return finding.kind != Kind::Mismatch && finding.kind != Kind::Unchecked;
}

/// Warnings come first: the errors are plain to see, but a warning is easily taken for harmless.
std::vector<std::size_t> suspectsAmong(const std::vector<Finding>& findings, const std::vector<Kind>& causes,
                                       const std::string& outputName) {
    const auto rankOf = [&](std::size_t index) {
        const Finding& finding = findings[index];
        return std::tuple(finding.severity != Severity::Warning,
                          std::find(causes.begin(), causes.end(), finding.kind) - causes.begin(),
                          finding.object != outputName, index);
    };
    std::vector<std::size_t> suspects;
    for (std::size_t index = 0; index < findings.size(); ++index) {
        const Finding& finding = findings[index];
        const bool isOtherOutput = finding.kind == Kind::UnwrittenOutput && finding.object != outputName;
        if (canSpoilOutput(finding) && !isOtherOutput && std::get<1>(rankOf(index)) < std::ssize(causes)) {
            suspects.push_back(index);
        }
    }
    std::sort(suspects.begin(), suspects.end(), [&](auto left, auto right) { return rankOf(left) < rankOf(right); });
    return suspects;
}

std::string listOfSuspects(const RunResult& run, const std::vector<std::size_t>& suspects, std::size_t most) {
    std::vector<std::string> names;
    for (const std::size_t index : suspects) {
        const Finding& finding = run.findings[index];
        const Location& place = finding.location;
        std::string name =
            fmt::format("{}{}", nameOf(finding.kind), finding.severity == Severity::Warning ? " (warning)" : "");
        if (place.line != 0) {
            name += fmt::format(" at {}{}", place.file == run.mainSource ? "line " : place.file + ":", place.line);
        }
        if (std::find(names.begin(), names.end(), name) == names.end()) {
            names.push_back(name);
        }
    }
    std::string list;
    for (std::size_t index = 0; index < std::min(names.size(), most); ++index) {
        list += (index == 0 ? "" : ", ") + names[index];
    }
    return names.size() > most ? fmt::format("{} and {} more", list, names.size() - most) : list;
}

void annotate(Finding& mismatch, const OutputComparison& output, const RunResult& run) {
    std::vector<Kind> causes;
    std::string summaries;
    for (const Explanation& explanation : output.explanations) {
        const std::string percent = explain::percentText(explanation.share);
        summaries += (summaries.empty() ? ": " : "; ") + explanation.summary;
        // The headline must not make a part pass for the whole.
        summaries += explanation.share < 0.9 ? " (" + percent + ")" : "";
        std::string text =
            fmt::format("{} ({} of the mismatches): {}", explanation.summary, percent, explanation.message);
        if (!explanation.suspects.empty()) {
            text += "; see " + listOfSuspects(run, explanation.suspects, 2);
        }
        mismatch.notes.push_back({text});
        causes.insert(causes.end(), explanation.possibleCauses.begin(), explanation.possibleCauses.end());
    }
    mismatch.message += summaries;
    for (const std::string_view name : kindNames) {
        causes.push_back(*parseKind(name));
    }
    if (const auto suspects = suspectsAmong(run.findings, causes, output.name); !suspects.empty()) {
        mismatch.notes.push_back({"suspects: " + listOfSuspects(run, suspects, 6)});
    }
}

}  // namespace

void linkExplanations(RunResult& run) {
    for (OutputComparison& output : run.outputs) {
        for (Explanation& explanation : output.explanations) {
            explanation.suspects = suspectsAmong(run.findings, explanation.possibleCauses, output.name);
        }
        for (Finding& finding : run.findings) {
            if (finding.kind == Kind::Mismatch && finding.object == output.name) {
                annotate(finding, output, run);
            }
        }
    }
}

}  // namespace clcheck
