import { h, labelled, prose } from "dom.js";
import { findingList, kindChip, linkToFinding, noteLine, outputOf } from "findings.js";
import { counted } from "format.js";
import { codeAt, isInSource, lineNumber, linkToLine } from "places.js";
import { groupBy } from "results.js";
import { linkToTrace } from "why.js";

/**
 * @param {Run} run
 * @param {Cause} cause
 */
function findingsOf(run, cause) {
    return cause.findings.flatMap((index) => run.findings[index] ?? []);
}

/**
 * What was seen of the mistake. The notes of a mismatch are the only leads that it has.
 * @param {Run} run
 * @param {Cause} cause
 * @param {Finding} root
 */
function evidence(run, cause, root) {
    const output = outputOf(run, root);
    return [
        root.message !== cause.message &&
            labelled("seen", prose(root.message), root.line > 0 && [" (", linkToFinding(run, root), ")"]),
        ...root.notes.filter(({ role }) => output || role === "guess").map((note) => noteLine(run, "note", note)),
        output && run.trace_of.startsWith(`${output.name}[`) && labelled("trace", linkToTrace(run, run)),
    ];
}

/**
 * @param {Run} run
 * @param {Cause} cause
 */
function causeItem(run, cause) {
    const findings = findingsOf(run, cause);
    const kinds = [...groupBy(findings, ({ kind }) => kind).values()].map(([first]) => kindChip(first));
    // What has no line, such as a compiler's log, is shown nowhere else.
    const isPlaceless = findings.every((finding) => !isInSource(run, finding));
    return h(
        "li",
        { class: "card cause" },
        h("h3", {}, prose(cause.message), " ", cause.line > 0 && h("span", { class: "place" }, linkToLine(run, cause))),
        isInSource(run, cause) && h("div", { class: "line" }, lineNumber(cause.line), codeAt(run, cause, [cause])),
        findings.length > 0 && evidence(run, cause, findings[0]),
        cause.help && labelled("help", prose(cause.help)),
        findings.length > 0 &&
            h(
                "details",
                { open: isPlaceless },
                h(
                    "summary",
                    {},
                    h("span", { class: "label" }, `explains ${counted(findings.length, "finding")}`),
                    kinds,
                ),
                findingList(run, findings),
            ),
    );
}

/**
 * The mistakes, in the order to fix them.
 * @param {Run} run
 */
export function causesSection(run) {
    return (
        run.causes.length > 0 &&
        h(
            "ol",
            { class: "causes" },
            run.causes.map((cause) => causeItem(run, cause)),
        )
    );
}

/**
 * The findings that no cause explains: warnings.
 * @param {Run} run
 */
export function otherFindingsSection(run) {
    const explained = new Set(run.causes.flatMap((cause) => cause.findings));
    const others = run.findings.filter((_, index) => !explained.has(index));
    return others.length > 0 && h("div", { class: "card" }, findingList(run, others));
}
