import { linkTo } from "address.js";
import { h, labelled, prose } from "dom.js";
import { counted } from "format.js";
import { isInSource, linkToLine, placeText } from "places.js";

/** @param {Finding} finding */
export function kindChip({ kind, rule, severity }) {
    const meaning = document.getElementById(`kind-${kind}`)?.textContent ?? "";
    return h(
        "span",
        { class: `chip ${severity}`, title: `${rule ?? kind} (${severity}): ${meaning}` },
        h("span", { role: "img", "aria-label": severity }, severity === "error" ? "● " : "△ "),
        kind,
    );
}

/**
 * The output that a mismatch is about. Such a finding is shown there, and not in the source.
 * @param {Run} run
 * @param {Finding} finding
 */
export function outputOf(run, { kind, object }) {
    return kind === "mismatch" ? run.outputs.find(({ name }) => name === object) : undefined;
}

/**
 * @param {Run} run
 * @param {Finding} finding
 */
export function linkToFinding(run, finding) {
    const output = outputOf(run, finding);
    return output
        ? h("a", { href: linkTo(run, { at: "output", output: output.name }) }, "output")
        : linkToLine(run, finding);
}

/** @param {Finding} finding */
function occurrences({ kind, count, work_item: workItem }) {
    const repeats = count > 1 && kind !== "mismatch" && kind !== "unwritten-output";
    const where = workItem && `${repeats ? "for example " : ""}in work-item (${workItem.join(", ")})`;
    return [repeats && counted(count, "time"), where].filter(Boolean).join(", ");
}

/**
 * @param {Run} run
 * @param {string} label
 * @param {Note} note
 */
export function noteLine(run, label, note) {
    return labelled(label, prose(note.message), note.line > 0 && [" (", linkToLine(run, note), ")"]);
}

/**
 * All that is known of a finding.
 * @param {Run} run
 * @param {Finding} finding
 * @param {boolean} isAtItsLine
 */
export function findingCard(run, finding, isAtItsLine = false) {
    const facts = [!isAtItsLine && placeText(run, finding), occurrences(finding)].filter(Boolean).join(": ");
    return h(
        "div",
        { class: `finding ${finding.severity}` },
        h("p", {}, kindChip(finding), h("strong", {}, prose(finding.message))),
        facts && h("p", { class: "quiet" }, facts),
        finding.notes.map((note) => noteLine(run, "note", note)),
        finding.help && labelled("help", prose(finding.help)),
    );
}

/**
 * A line for each finding that is shown in full further down, and a card for each other one.
 * @param {Run} run
 * @param {Finding[]} findings
 */
export function findingList(run, findings) {
    const isListed = (/** @type {Finding} */ finding) => isInSource(run, finding) || outputOf(run, finding);
    const rows = findings
        .filter(isListed)
        .map((finding) =>
            h(
                "tr",
                {},
                h("td", {}, kindChip(finding)),
                h("td", {}, linkToFinding(run, finding)),
                h("td", {}, prose(finding.message)),
            ),
        );
    return [
        rows.length > 0 && h("table", { class: "findings" }, rows),
        ...findings.filter((finding) => !isListed(finding)).map((finding) => findingCard(run, finding)),
    ];
}
