import { foldedRows } from "code.js";
import { branchRemark, countCell, coverageOf, coverageSummary, hasCounts } from "coverage.js";
import { h, labelled, prose } from "dom.js";
import { findingCard, outputOf } from "findings.js";
import { counted } from "format.js";
import { survivorsCard, survivorsOf } from "mutants_view.js";
import { codeAt, isSameLine, lineId, lineNumber, sourceLines } from "places.js";
import { groupBy } from "results.js";

/**
 * The first finding of each kind on a line. The others are much the same, and are folded.
 * @param {Run} run
 * @param {Finding[]} findings
 */
function cardsOf(run, findings) {
    const groups = [...groupBy(findings, ({ kind, severity }) => kind + severity).values()];
    const cardOf = (/** @type {Finding} */ finding) => findingCard(run, finding, true);
    const others = groups.flatMap((group) => group.slice(1));
    const more = h("summary", {}, `${counted(others.length, "more finding")} on this line`);
    return [
        ...groups.map(([first]) => cardOf(first)),
        ...(others.length > 0 ? [h("details", { class: "more" }, more, others.map(cardOf))] : []),
    ];
}

/**
 * @param {Run} run
 * @param {string} file
 */
function listing(run, file) {
    const isHere = (/** @type {Place | LineCoverage} */ place) => place.file === file && place.line > 0;
    const findings = run.findings.filter((finding) => isHere(finding) && !outputOf(run, finding));
    const notes = run.findings.flatMap((finding) =>
        finding.notes.filter((note) => isHere(note) && !isSameLine(note, finding)),
    );
    const causes = run.causes.filter(isHere);
    const survivors = survivorsOf(run).filter(isHere);
    const coverage = coverageOf(run).filter(isHere);
    const isCounted = hasCounts(run);
    const coverageByLine = new Map(coverage.map((line) => [line.line, line]));
    const rowsAt = (/** @type {number} */ index) => {
        const place = { file, line: index + 1 };
        const isOnLine = (/** @type {Place} */ other) => other.line === place.line;
        const [here, causesHere] = [findings.filter(isOnLine), causes.filter(isOnLine)];
        const counts = coverageByLine.get(place.line);
        const survivorsHere = survivors.filter(isOnLine);
        const weakness = counts?.count === 0 ? "unreached" : survivorsHere.length > 0 ? "survived" : "";
        const style = here.length + causesHere.length > 0 ? "flagged" : weakness;
        const remarks = [
            ...causesHere
                .filter((cause) => !here.some(({ message }) => message === cause.message))
                .map((cause) =>
                    labelled(`cause ${run.causes.indexOf(cause) + 1}`, h("strong", {}, prose(cause.message))),
                ),
            ...[...new Set(notes.filter(isOnLine).map(({ message }) => message))].map((text) =>
                labelled("note", prose(text)),
            ),
        ];
        return [
            h(
                "div",
                { class: `line ${style}`, id: lineId(run, place) },
                coverage.length > 0 && countCell(counts, isCounted),
                lineNumber(place.line),
                codeAt(run, place, [...here, ...causesHere, ...notes, ...survivorsHere]),
                branchRemark(counts),
            ),
            ...cardsOf(run, here),
            ...(survivorsHere.length > 0 ? [survivorsCard(survivorsHere)] : []),
            ...(remarks.length > 0 ? [h("div", { class: "finding" }, remarks)] : []),
        ];
    };
    const longestUnfolded = 80;
    const count = sourceLines(run, file).length;
    const unreached = coverage.filter((line) => line.count === 0);
    const important = [...findings, ...notes, ...causes, ...unreached, ...survivors].map((place) => place.line - 1);
    return h(
        "div",
        { class: coverage.length > 0 ? "card listing counted" : "card listing" },
        h("h3", {}, file, " ", coverage.length > 0 && h("span", { class: "quiet" }, coverageSummary(coverage))),
        foldedRows(
            count,
            important.length > 0 ? important : [0],
            count <= longestUnfolded ? longestUnfolded : 12,
            rowsAt,
        ),
    );
}

/**
 * The kernel's file, and each other one that something on the page points into.
 * @param {Run} run
 */
export function sourceSection(run) {
    const places = [
        ...run.causes,
        ...[...run.findings, ...run.silenced].flatMap((finding) => [finding, ...finding.notes, ...finding.timeline]),
        ...[run, ...run.further_traces].flatMap(({ trace }) => trace),
        ...(run.fix ? [...run.fix.edits, ...run.fix.left] : []),
        ...survivorsOf(run),
        ...run.coverage,
    ];
    const files = [...new Set([run.main_source, ...places.map(({ file }) => file)])].filter(
        (file) => sourceLines(run, file).length > 0,
    );
    return (
        files.length > 0 &&
        h(
            "div",
            {},
            files.map((file) => listing(run, file)),
        )
    );
}
