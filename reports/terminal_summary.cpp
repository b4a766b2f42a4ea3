#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/support/text.hpp"
#include "diagnose/causes/causes.hpp"
#include "reports/checks_made.hpp"
#include "reports/condense.hpp"
#include "reports/coverage.hpp"
#include "reports/device_differences.hpp"
#include "reports/outcome.hpp"
#include "reports/paint.hpp"
#include "reports/printable.hpp"
#include "reports/terminal.hpp"
#include "reports/terminal_mutants.hpp"

namespace clcheck {
namespace {

constexpr std::string_view notCompared = "not compared";

void appendToList(std::string& list, std::string_view item) {
    list += list.empty() ? "" : ", ";
    list += item;
}

/// A pass says nothing of these.
std::vector<LineCoverage> unreachedByPass(const RunResult& run) {
    const Outcome outcome = outcomeOf(run);
    const bool isClean = outcome == Outcome::Correct || outcome == Outcome::NoFaultFound;
    return isClean ? linesNeverRun(run) : std::vector<LineCoverage>{};
}

std::string unreachedLinesOf(std::span<const RunResult> runs) {
    constexpr std::size_t mostLists = 5;
    std::vector<std::string> lists;
    for (const RunResult& run : runs) {
        const std::string list = listLines(unreachedByPass(run), run);
        if (!list.empty() && std::ranges::count(lists, list) == 0) {
            lists.push_back(list);
        }
    }
    std::string text;
    for (std::size_t index = 0; index < std::min(lists.size(), mostLists); ++index) {
        text += fmt::format("never ran, and so not checked: {}\n", lists[index]);
    }
    return text + (lists.size() > mostLists ? "more lines never ran; --coverage FILE lists them all\n" : "");
}

std::string kindsFoundIn(const RunResult& run) {
    std::map<std::pair<Severity, Kind>, unsigned> sites;
    for (const Finding& finding : run.findings) {
        ++sites[{finding.severity, finding.kind}];
    }
    std::string list;
    for (const auto& [key, count] : sites) {
        appendToList(list, fmt::format("{}{}{}", count > 1 ? std::to_string(count) + " " : "", nameOf(key.second),
                                       key.first == Severity::Warning ? " (warning)" : ""));
    }
    for (const Expectation& expectation : run.expectations) {
        if (!expectation.found && run.verdict == Verdict::Fail) {
            appendToList(list, fmt::format("expected {} is missing", nameOf(expectation.selector)));
        }
    }
    if (!run.silenced.empty()) {
        appendToList(list, fmt::format("{} silenced", run.silenced.size()));
    }
    if (const std::size_t unreached = unreachedByPass(run).size(); unreached != 0) {
        appendToList(list, counted(unreached, "line") + " never ran");
    }
    if (const std::string score = scoreInWords(run); !score.empty()) {
        appendToList(list, score);
    }
    if (run.verdict == Verdict::Skipped || (run.verdict == Verdict::Fail && list.empty())) {
        return run.findings.empty() ? run.reason : fmt::format("{}; {}", list, run.reason);
    }
    return list;
}

std::string outputStandingOf(const RunResult& run) {
    std::uint64_t mismatches = 0;
    std::uint64_t written = 0;
    for (const OutputComparison& output : run.outputs) {
        mismatches += output.mismatches;
        written += countWronglyWritten(output);
    }
    if (!run.checks.has(Kind::Mismatch) || std::none_of(run.outputs.begin(), run.outputs.end(), wasCompared)) {
        return std::string(notCompared);
    }
    if (mismatches == 0 && std::ranges::any_of(run.outputs, &OutputComparison::hasUnheldValues)) {
        return "does not fit";
    }
    if (written == mismatches) {
        return mismatches == 0 ? "matches" : grouped(mismatches) + " wrong";
    }
    return (written == 0 ? "" : grouped(written) + " wrong, ") + grouped(mismatches - written) + " unwritten";
}

Ink inkOf(Outcome outcome) {
    if (outcome == Outcome::Correct || outcome == Outcome::NoFaultFound) {
        return Ink::Green;
    }
    return outcome == Outcome::Failed ? Ink::Red : Ink::Yellow;
}

std::string verdictTextOf(const RunResult& run) {
    if (run.verdict != Verdict::Pass) {
        return run.verdict == Verdict::Fail ? "FAIL" : "skipped";
    }
    return fmt::format("pass: {}", nameOf(outcomeOf(run)));
}

std::string tableOf(const std::vector<const RunResult*>& runs, TerminalStyle style) {
    constexpr std::size_t verdictColumn = 2;
    using Row = std::array<std::string, 5>;
    std::vector<Row> rows{{"case", "variant", "verdict", "output", "findings"}};
    for (const RunResult* run : runs) {
        rows.push_back({printableLine(run->caseName), printableLine(run->variant), verdictTextOf(*run),
                        outputStandingOf(*run), printableLine(kindsFoundIn(*run))});
    }
    std::array<std::size_t, 5> widths{};
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], displayWidth(row[column]));
        }
    }
    // A column in which each cell has only this says nothing.
    constexpr std::array<std::string_view, 5> blanks{"", "default", "", notCompared, ""};
    const auto saysNothing = [&](std::size_t column) {
        return std::all_of(rows.begin() + 1, rows.end(),
                           [&](const Row& row) { return row[column].empty() || row[column] == blanks[column]; });
    };
    std::vector<std::size_t> columns{0, 1, 2, 3, 4};
    std::erase_if(columns, saysNothing);
    std::string text;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        for (const std::size_t column : columns) {
            const std::string& cell = rows[index][column];
            if (index == 0) {
                text += paint(cell, Ink::Plain, style);
            } else {
                text += column == verdictColumn ? paint(cell, inkOf(outcomeOf(*runs[index - 1])), style) : cell;
            }
            text.append(widths[column] - displayWidth(cell) + 2, ' ');
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string tablesByDevice(std::span<const RunResult> runs, TerminalStyle style) {
    std::vector<std::string> devices;
    std::map<std::string, std::vector<const RunResult*>> runsOn;
    for (const RunResult& run : runs) {
        if (!runsOn.contains(run.device)) {
            devices.push_back(run.device);
        }
        runsOn[run.device].push_back(&run);
    }
    std::string text;
    for (const std::string& device : devices) {
        const std::string heading = device.empty() ? "== summary" : "== summary for " + printableLine(device);
        text += fmt::format("{}\n\n{}\n", paint(heading, Ink::Cyan, style), tableOf(runsOn[device], style));
    }
    return text;
}

/// Leaves out the kinds that only say how a run ended.
std::string lineOfChecks(std::string_view heading, const CheckSet& checks, bool hasHostProgram) {
    std::string list;
    for (const Selector& selector : checks.members()) {
        const Kind kind = selector.kind;
        if (kind <= Kind::Mismatch || isKernelCheck(kind) || (isAboutHost(kind) && hasHostProgram)) {
            appendToList(list, nameOf(selector));
        }
    }
    return list.empty() ? "" : fmt::format("{}: {}\n", heading, list);
}

std::string coverageOf(std::span<const RunResult> runs) {
    const bool hasHostProgram = std::ranges::count(runs, "", &RunResult::caseFile) != 0;
    const ChecksMade made = checksMadeIn(runs);
    CheckSet notMade = made.atAll.complement();
    if (std::ranges::all_of(runs, isPartOfProgram)) {
        // Only a case says what the host's types are.
        notMade.add(Rule::HostSign);
        notMade.add(Rule::HostScalarSign);
    }
    std::string text = lineOfChecks("checked for", made.wholly, hasHostProgram) +
                       lineOfChecks("checked only in part", made.inPart(), hasHostProgram) +
                       lineOfChecks("not checked for", notMade, hasHostProgram);
    std::map<std::string, std::string> assumptions;
    for (const RunResult& run : runs) {
        assumptions.insert(run.assumptions.begin(), run.assumptions.end());
    }
    for (const auto& [kind, reason] : assumptions) {
        text += fmt::format("assumed for {}: {}\n", kind, reason);
    }
    // That of a mismatch is among its notes.
    for (const RunResult& run : runs) {
        for (const OutputComparison& output : run.outputs) {
            if (!output.toleranceReason.empty() && output.mismatches == 0) {
                text += printableLine(fmt::format("tolerance of `{}` in {} [{}]: {}; {}", output.name, run.caseName,
                                                  run.variant, output.tolerance, output.toleranceReason)) +
                        "\n";
            }
        }
    }
    const auto partlyUnchecked = std::count_if(runs.begin(), runs.end(), [](const RunResult& run) {
        return std::any_of(run.findings.begin(), run.findings.end(),
                           [](const Finding& finding) { return finding.kind == Kind::Unchecked; });
    });
    if (partlyUnchecked > 0) {
        text += fmt::format("not everything could be checked in {}; the warnings say what\n",
                            counted(partlyUnchecked, "run"));
    }
    return text;
}

std::string totalsOf(std::span<const RunResult> runs, TerminalStyle style) {
    std::map<Outcome, std::size_t> outcomes;
    std::size_t silenced = 0;
    for (const RunResult& run : runs) {
        ++outcomes[outcomeOf(run)];
        silenced += run.silenced.size();
    }
    const std::size_t failed = outcomes[Outcome::Failed];
    const std::size_t skipped = outcomes[Outcome::Skipped];
    const std::size_t faulty = outcomes[Outcome::FailsAsExpected];
    std::string text =
        fmt::format("{}: {} passed", counted(runs.size(), "run"), grouped(runs.size() - failed - skipped));
    text += faulty > 0 ? fmt::format(" ({} by failing as expected)", grouped(faulty)) : "";
    text += failed > 0 ? fmt::format(", {} failed", grouped(failed)) : "";
    text += skipped > 0 ? fmt::format(", {} skipped", grouped(skipped)) : "";
    text += silenced > 0 ? fmt::format("; {} silenced", counted(silenced, "finding")) : "";
    return paint(text, failed > 0 ? Ink::Red : Ink::Green, style) + "\n";
}

}  // namespace

std::string renderSummary(std::span<const RunResult> runs, TerminalStyle style) {
    std::string text = tablesByDevice(runs, style);
    const std::vector<DeviceDifference> differences = findDeviceDifferences(runs);
    for (const DeviceDifference& difference : differences) {
        text += fmt::format("{} {}: {}\n", paint("devices differ:", Ink::Yellow, style),
                            printableLine(runName(runs[difference.firstRun])), printableLine(difference.message));
    }
    text += differences.empty() ? "" : "\n";
    return text + (runs.empty() ? "" : coverageOf(runs)) + unreachedLinesOf(runs) + totalsOf(runs, style);
}

}  // namespace clcheck
