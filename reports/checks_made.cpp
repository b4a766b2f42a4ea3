#include "reports/checks_made.hpp"

#include <algorithm>

#include "diagnose/causes/causes.hpp"
#include "reports/outcome.hpp"

namespace clcheck {
namespace {

/// Silencing the warning does not bring the check back.
std::vector<const Finding*> uncheckedFindingsOf(const RunResult& run) {
    std::vector<const Finding*> all;
    for (const auto* findings : {&run.findings, &run.silenced}) {
        for (const Finding& finding : *findings) {
            if (finding.kind == Kind::Unchecked) {
                all.push_back(&finding);
            }
        }
    }
    return all;
}

void removeKinds(CheckSet& checks, bool (*isMeant)(Kind)) {
    for (const RuleInfo& info : ruleTable) {
        if (isMeant(info.kind)) {
            checks.remove(info.rule);
        }
    }
}

bool isAboutOutput(Kind kind) {
    return kind == Kind::Reinterpretation || kind == Kind::UnwrittenOutput || kind == Kind::Mismatch;
}

bool hasNotRun(const RunResult& run) {
    const auto stopsIt = [](const Finding& finding) {
        return finding.kind == Kind::BuildError || finding.kind == Kind::LaunchError || finding.kind == Kind::Crash ||
               finding.kind == Kind::Timeout;
    };
    const bool isHost = run.caseName == "(host)" && isPartOfProgram(run);
    return run.checkedLaunches == 0 &&
           (isHost || run.verdict == Verdict::Skipped || std::ranges::any_of(run.findings, stopsIt));
}

/// A finding that names no lost rule leaves a gap in these, and what it does not say may be any check of the kernel.
void removeGap(CheckSet& checks, const Finding& finding) {
    if (finding.gapIn || finding.rule == Rule::TooManyBarriers) {
        checks.remove(finding.gapIn.value_or(Kind::Race));
    } else if (finding.rule == Rule::UnknownBuiltin || finding.rule == Rule::ForeignPointer) {
        for (const Kind kind : {Kind::OutOfBounds, Kind::Uninitialized, Kind::Misaligned, Kind::Race}) {
            checks.remove(kind);
        }
    } else if (finding.rule == Rule::LostResults) {
        removeKinds(checks, [](Kind kind) { return isKernelCheck(kind) || isAboutHost(kind); });
    } else if (finding.rule != Rule::InexactResult) {
        removeKinds(checks, isKernelCheck);
    }
}

std::optional<Selector> lostIn(const Finding& finding) {
    return finding.rule == Rule::UncheckedKind ? parseSelector(finding.object) : std::nullopt;
}

}  // namespace

CheckSet ChecksMade::inPart() const {
    CheckSet rest = atAll;
    for (const Selector& selector : wholly.members()) {
        rest.remove(selector);
    }
    return rest;
}

bool isKernelCheck(Kind kind) {
    return !isAboutOutput(kind) &&
           (kind < Kind::Mismatch || kind == Kind::Suspicious || kind == Kind::LaunchShape || kind == Kind::NonFinite);
}

std::vector<Selector> checksLostIn(const RunResult& run) {
    std::vector<Selector> lost;
    for (const Finding* finding : uncheckedFindingsOf(run)) {
        if (const auto selector = lostIn(*finding)) {
            lost.push_back(*selector);
        }
    }
    return lost;
}

ChecksMade checksMadeIn(const RunResult& run) {
    CheckSet made = run.checks;
    for (const Selector& lost : checksLostIn(run)) {
        made.remove(lost);
    }
    if (hasNotRun(run) || (run.checkedLaunches == 0 && run.uncheckedLaunches != 0)) {
        removeKinds(made, isKernelCheck);
    }
    if (hasNotRun(run)) {
        removeKinds(made, isAboutOutput);
    }
    if (std::ranges::none_of(run.outputs, wasCompared)) {
        made.remove(Kind::Mismatch);
    }
    CheckSet wholly = made;
    for (const auto& [kind, reason] : run.assumptions) {
        if (const auto selector = parseSelector(kind)) {
            wholly.remove(*selector);
        }
    }
    for (const Finding* finding : uncheckedFindingsOf(run)) {
        if (!lostIn(*finding)) {
            removeGap(wholly, *finding);
        }
    }
    return {wholly, made};
}

ChecksMade checksMadeIn(std::span<const RunResult> runs) {
    ChecksMade all;
    CheckSet gaps = CheckSet::none();
    for (const RunResult& run : runs) {
        const ChecksMade made = checksMadeIn(run);
        const bool isAside = hasNotRun(run) && (run.uncheckedLaunches == 0 || uncheckedFindingsOf(run).empty());
        for (const RuleInfo& info : ruleTable) {
            if (made.atAll.has(info.rule)) {
                all.atAll.add(info.rule);
            }
            if (!made.wholly.has(info.rule) && (!isAside || isAboutHost(info.kind))) {
                gaps.add(info.rule);
            }
        }
    }
    all.wholly = all.atAll;
    for (const Selector& gap : gaps.members()) {
        all.wholly.remove(gap);
    }
    return all;
}

}  // namespace clcheck
