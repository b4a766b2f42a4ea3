import { button, goTo, h, prose } from "dom.js";
import { counted } from "format.js";
import { sourceLines } from "results.js";

/** @param {Finding} finding */
export function kindChip({ kind, severity }) {
    const meaning = document.getElementById(`kind-${kind}`)?.textContent ?? "";
    return h(
        "span",
        { class: `chip ${severity}`, title: `${severity}: ${meaning}` },
        h("span", { role: "img", "aria-label": severity }, severity === "error" ? "● " : "△ "),
        kind,
    );
}

/**
 * @param {Run} run
 * @param {Place} place
 */
export function isInSource(run, place) {
    return place.line > 0 && place.line <= sourceLines(run, place.file).length;
}

/**
 * @param {Run} run
 * @param {Place} place
 */
export function placeText(run, { file, line }) {
    return line === 0 ? file : `${file === run.main_source ? "line " : `${file}:`}${line}`;
}

/**
 * @param {Run} run
 * @param {Finding} finding
 */
export function findingId(run, finding) {
    return `finding-${run.findings.indexOf(finding)}`;
}

/**
 * @param {Run} run
 * @param {Finding} finding
 */
export function linkToFinding(run, finding) {
    return button(placeText(run, finding) || "details", () => goTo(findingId(run, finding)), { class: "link" });
}

/** @param {Finding} finding */
function occurrences({ kind, count, work_item: workItem }) {
    const repeats = count > 1 && kind !== "mismatch" && kind !== "unwritten-output";
    const where = workItem && `${repeats ? "for example " : ""}in work-item (${workItem.join(", ")})`;
    return [repeats && counted(count, "time"), where].filter(Boolean).join(", ");
}

/**
 * All that is known of a finding.
 * @param {Run} run
 * @param {Finding} finding
 */
export function findingCard(run, finding) {
    const place = !isInSource(run, finding) && placeText(run, finding);
    const facts = [place, occurrences(finding)].filter(Boolean).join(": ");
    return h(
        "div",
        { class: `finding ${finding.severity}`, id: run.findings.includes(finding) && findingId(run, finding) },
        h("p", {}, kindChip(finding), h("strong", {}, prose(finding.message))),
        facts && h("p", { class: "quiet" }, facts),
        finding.notes.map((note) =>
            h(
                "p",
                {},
                h("span", { class: "label" }, "note"),
                prose(note.message),
                note.line > 0 && ` (${placeText(run, note)})`,
            ),
        ),
        finding.help && h("p", {}, h("span", { class: "label" }, "help"), prose(finding.help)),
    );
}

/**
 * The index of the output that a mismatch is about, or -1. Such a finding is shown there, and not in the source.
 * @param {Run} run
 * @param {Finding} finding
 */
export function outputIndexOf(run, { kind, object }) {
    return kind === "mismatch" ? run.outputs.findIndex(({ name }) => name === object) : -1;
}

/** @param {number} index */
function linkToOutput(index) {
    const show = () => {
        /** @type {HTMLElement} */ (document.querySelectorAll(".output-names button")[index]).click();
        goTo("output");
    };
    return button("output", show, { class: "link" });
}

/**
 * A line for each finding that is shown in full further down, and a card for each other one.
 * @param {Run} run
 */
export function findingList(run) {
    const listed = run.findings.filter((finding) => isInSource(run, finding) || outputIndexOf(run, finding) >= 0);
    const rows = listed.map((finding) => {
        const output = outputIndexOf(run, finding);
        const link = output >= 0 ? linkToOutput(output) : linkToFinding(run, finding);
        return h("tr", {}, h("td", {}, kindChip(finding)), h("td", {}, link), h("td", {}, prose(finding.message)));
    });
    return h(
        "div",
        { class: "card" },
        rows.length > 0 && h("table", { class: "findings" }, rows),
        run.findings.filter((finding) => !listed.includes(finding)).map((finding) => findingCard(run, finding)),
    );
}
