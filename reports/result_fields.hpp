#pragma once

#include <concepts>

#include "core/results/result.hpp"
#include "core/results/suspect_report.hpp"

// The one list of what a result holds, under its JSON names. Each reader and writer passes a `field` that takes a name
// and a member. Saved results must open for ever: add fields, but never rename or remove one.

namespace clcheck {

template <typename Given, typename Wanted>
concept MaybeConst = std::same_as<std::remove_const_t<Given>, Wanted>;

void visitFields(MaybeConst<Location> auto& location, auto& field) {
    field("file", location.file);
    field("line", location.line);
    field("column", location.column);
    field("length", location.length);
}

void visitFields(MaybeConst<Note> auto& note, auto& field) {
    field("message", note.message);
    visitFields(note.location, field);
    field("role", note.role);
}

void visitFields(MaybeConst<Suspect> auto& suspect, auto& field) {
    field("message", suspect.message);
    visitFields(suspect.location, field);
    field("tested", suspect.isTested);
    field("evidence", suspect.evidence);
    field("help", suspect.help);
}

void visitFields(MaybeConst<SuspectReport> auto& report, auto& field) {
    field("suspects", report.suspects);
    field("read_back", report.readBack);
    field("not_examined", report.notExamined);
    field("suspect_sources", report.sources);
    field("source_directory", report.sourceDirectory);
}

void visitFields(MaybeConst<Origin> auto& origin, auto& field) {
    field("message", origin.message);
    visitFields(origin.location, field);
    field("guess", origin.isGuess);
}

void visitFields(MaybeConst<TimelineEntry> auto& entry, auto& field) {
    field("name", entry.name);
    field("queue", entry.queue);
    visitFields(entry.location, field);
    field("after", entry.after);
    field("unordered", entry.isUnordered);
}

void visitFields(MaybeConst<Finding> auto& finding, auto& field) {
    field("kind", finding.kind);
    field("rule", finding.rule);
    field("severity", finding.severity);
    visitFields(finding.location, field);
    field("count", finding.count);
    field("work_item", finding.workItem);
    field("message", finding.message);
    field("object", finding.object);
    field("notes", finding.notes);
    field("help", finding.help);
    field("origin", finding.origin);
    field("fed_by", finding.fedBy);
    field("timeline", finding.timeline);
    field("gap_in", finding.gapIn);
}

inline constexpr std::array<std::string_view, 5> noteRoleNames{"declaration", "suspect", "writer", "call", "guess"};

void visitFields(MaybeConst<Expectation> auto& expectation, auto& field) {
    field("kind", expectation.selector.kind);
    field("rule", expectation.selector.rule);
    field("line", expectation.line);
    field("found", expectation.found);
}

void visitFields(MaybeConst<Timings> auto& seconds, auto& field) {
    field("instrument", seconds.instrument);
    field("build", seconds.build);
    field("plain_kernel", seconds.plainKernel);
    field("checked_kernel", seconds.checkedKernel);
    field("reference", seconds.reference);
}

void visitFields(MaybeConst<Explanation> auto& explanation, auto& field) {
    field("id", explanation.id);
    field("summary", explanation.summary);
    field("message", explanation.message);
    field("share", explanation.share);
    field("possible_causes", explanation.possibleCauses);
    field("suspects", explanation.suspects);
}

void visitFields(MaybeConst<Tolerance> auto& tolerance, auto& field) {
    field("absolute", tolerance.absolute);
    field("relative", tolerance.relative);
    field("ulp", tolerance.ulp);
    if (tolerance.addsLimits || !std::is_const_v<std::remove_reference_t<decltype(tolerance)>>) {
        field("adds_limits", tolerance.addsLimits);
    }
}

void visitFields(MaybeConst<ErrorBin> auto& bin, auto& field) {
    field("exponent", bin.exponent);
    field("count", bin.count);
}

void visitFields(MaybeConst<Patch> auto& patch, auto& field) {
    field("origin", patch.origin);
    field("size", patch.size);
    field("step", patch.step);
    field.stream("expected", patch.expected);
    field.stream("actual", patch.actual);
    field.stream("states", patch.states);
}

void visitFields(MaybeConst<OutputExcerpt> auto& excerpt, auto& field) {
    field("extent", excerpt.grid.extent);
    field("channels", excerpt.grid.channels);
    field("has_expected", excerpt.hasExpected);
    field("digest", excerpt.digest);
    field("unwritten", excerpt.unwritten);
    field("wrongly_written", excerpt.wronglyWritten);
    field("errors", excerpt.errors);
    field("non_finite_errors", excerpt.nonFiniteErrors);
    field("landmarks", excerpt.landmarks);
    field("patches", excerpt.patches);
}

/// Without the arrays' bytes and the masks, which only a transfer between processes carries.
void visitFields(MaybeConst<OutputComparison> auto& output, auto& field) {
    field("name", output.name);
    field("type", output.actual.type);
    field("shape", output.actual.shape);
    field("holds_structs", output.holdsStructs);
    field("mismatches", output.mismatches);
    field("tolerance", output.tolerance);
    constexpr bool isRead = !std::is_const_v<std::remove_reference_t<decltype(output)>>;
    if (isRead || !output.toleranceReason.empty()) {
        field("tolerance_reason", output.toleranceReason);
    }
    if (isRead || output.hasUnheldValues) {
        field("has_unheld_values", output.hasUnheldValues);
    }
    field("limits", output.limits);
    field("explanations", output.explanations);
    field("excerpt", output.excerpt);
}

void visitFields(MaybeConst<Cause> auto& cause, auto& field) {
    field("message", cause.message);
    visitFields(cause.location, field);
    field("help", cause.help);
    field("findings", cause.findings);
    field("tested", cause.tested);
}

void visitFields(MaybeConst<TraceOperand> auto& operand, auto& field) {
    field("expression", operand.expression);
    field("value", operand.value);
}

void visitFields(MaybeConst<TraceStep> auto& step, auto& field) {
    field("launch", step.launch);
    field("kernel", step.kernel);
    field("work_item", step.workItem);
    visitFields(step.location, field);
    field("expression", step.expression);
    field("value", step.value);
    field("operands", step.operands);
    field("depth", step.depth);
    field("remark", step.remark);
}

void visitFields(MaybeConst<Trace> auto& trace, auto& field) {
    field("trace_of", trace.subject);
    field("trace", trace.steps);
}

void visitFields(MaybeConst<LineCoverage> auto& line, auto& field) {
    field("file", line.file);
    field("line", line.line);
    field("count", line.count);
    field("branches", line.branches);
}

void visitFields(MaybeConst<TriedParam> auto& param, auto& field) {
    field("name", param.name);
    field("low", param.low);
    field("high", param.high);
    field("values", param.values);
}

void visitFields(MaybeConst<TriedChange> auto& change, auto& field) {
    field("name", change.name);
    field("inputs", change.inputs);
}

void visitFields(MaybeConst<SearchSummary> auto& search, auto& field) {
    field("ending", search.ending);
    field("inconclusive", search.doubt);
    field("inputs", search.inputs);
    field("refused", search.refused);
    field("builds", search.builds);
    field("seconds", search.seconds);
    field("params", search.params);
    field("fills", search.fills);
    field("mutations", search.mutations);
    field("lines", search.lines);
    field("lines_reached", search.linesReached);
    field("branches", search.branches);
    field("branches_reached", search.branchesReached);
    field("changes", search.changes);
    field("notes", search.notes);
}

void visitFields(MaybeConst<FixEdit> auto& edit, auto& field) {
    visitFields(edit.location, field);
    field("replacement", edit.replacement);
    field("message", edit.message);
}

void visitFields(MaybeConst<Fix> auto& fix, auto& field) {
    field("patch", fix.patch);
    field("edits", fix.edits);
    field("complete", fix.isComplete);
    field("proof", fix.testedOn);
    field("left", fix.left);
}

void visitFields(MaybeConst<Mutant> auto& mutant, auto& field) {
    visitFields(mutant.location, field);
    field("message", mutant.message);
    field("sort", mutant.sort);
    field("caught", mutant.isCaught);
    field("tried", mutant.wasTried);
    field("caught_by", mutant.caughtBy);
    field("remark", mutant.remark);
    field("noticed_with", mutant.witness);
    field("edits", mutant.edits);
}

void visitFields(MaybeConst<MutationScore> auto& score, auto& field) {
    field("score", score.percent);
    field("caught", score.caught);
    field("untried", score.untried);
    field("without_effect", score.withoutEffect);
    field("not_compiling", score.notCompiling);
    field("shared_builds", score.sharedBuilds);
    field("own_runs", score.ownRuns);
    field("seconds", score.seconds);
    field("notes", score.notes);
}

void visitFields(MaybeConst<RunResult> auto& run, auto& field) {
    field("case", run.caseName);
    field("variant", run.variant);
    field("device", run.device);
    field("verdict", run.verdict);
    field("reason", run.reason);
    field("causes", run.causes);
    field("findings", run.findings);
    field("seconds", run.seconds);
    field("driver", run.driver);
    field("title", run.title);
    field("test", run.test);
    field("case_file", run.caseFile);
    field("silenced", run.silenced);
    field("expect", run.expectations);
    field("allow", run.allowed);
    field("checks", run.checks);
    field("assumptions", run.assumptions);
    field("inputs", run.inputs);
    field("case_keys", run.caseKeys);
    field("reproduce", run.reproduce);
    field("kernel_output", run.kernelOutput);
    field("checked_launches", run.checkedLaunches);
    field("proven_launches", run.provenLaunches);
    field("remembered_launches", run.rememberedLaunches);
    field("unchecked_launches", run.uncheckedLaunches);
    field("compared_checked_output", run.comparedCheckedOutput);
    field("outputs", run.outputs);
    visitFields(run.trace, field);
    field("further_traces", run.furtherTraces);
    field("coverage", run.coverage);
    field("fix", run.fix);
    field("search", run.search);
    field("mutation", run.mutation);
    field("mutants", run.mutants);
    field("main_source", run.mainSource);
    field("source_directory", run.sourceDirectory);
    field("repository_root", run.repositoryRoot);
    field("sources", run.sources);
}

inline constexpr unsigned resultsFormat = 1;
inline constexpr std::array<std::string_view, 2> severityNames{"error", "warning"};
inline constexpr std::array<std::string_view, 3> verdictNames{"pass", "fail", "skipped"};

}  // namespace clcheck
