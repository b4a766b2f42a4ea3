import { codeLine, commentStates, foldedRows } from "code.js";
import { fill, h, menu } from "dom.js";
import { kindChip } from "findings.js";
import { diffLines } from "line_diff.js";
import { groupBy, results, sourceLines } from "results.js";

/**
 * @param {Run} run
 * @param {Run} sound
 */
function changes(run, sound) {
    const [before, after] = [run, sound].map((side) => sourceLines(side, side.main_source));
    const [beforeComments, afterComments] = [before, after].map(commentStates);
    const rows = diffLines(before, after);
    const changed = rows.flatMap((row, index) => (row.before < 0 || row.after < 0 ? [index] : []));
    if (changed.length === 0) {
        return h(
            "p",
            { class: "notice" },
            `The source is the same as in ${sound.variant}. ` +
                "The two differ in the case file: in their arguments, params, launch or build options.",
        );
    }
    const rowsAt = (/** @type {number} */ index) => {
        const { before: old, after: next } = rows[index];
        const [style, sign] = old < 0 ? ["added", "+"] : next < 0 ? ["removed", "−"] : ["", ""];
        const here = run.findings.filter(({ file, line }) => file === run.main_source && old >= 0 && line === old + 1);
        return [
            h(
                "div",
                { class: `line ${style}` },
                [old, next].map((line) => h("span", { class: "number" }, line >= 0 && String(line + 1))),
                h("span", { class: "sign" }, sign),
                old < 0 ? codeLine(after[next], afterComments[next]) : codeLine(before[old], beforeComments[old]),
                [...groupBy(here, (finding) => finding.kind).values()].map(([first]) => kindChip(first)),
            ),
        ];
    };
    return h(
        "div",
        { class: "card listing" },
        h(
            "h3",
            {},
            h("span", { class: "removed" }, `− only in ${run.variant}`),
            " ",
            h("span", { class: "added" }, `+ only in ${sound.variant}`),
        ),
        foldedRows(rows.length, changed, 3, rowsAt),
    );
}

/** @param {Run} run */
export function changesSection(run) {
    const isSound = (/** @type {Run} */ other) => other.outcome === "correct" || other.outcome === "no fault found";
    const hasSource = (/** @type {Run} */ other) => sourceLines(other, other.main_source).length > 0;
    const sound = results.runs.filter(
        (other) => other.case === run.case && other.variant !== run.variant && isSound(other) && hasSource(other),
    );
    const choices = [...groupBy(sound, (other) => other.variant).values()].map(([first]) => first);
    if (isSound(run) || choices.length === 0 || !hasSource(run)) {
        return false;
    }
    const view = h("div", {}, changes(run, choices[0]));
    return h(
        "div",
        {},
        choices.length > 1 &&
            h(
                "div",
                { class: "toolbar" },
                menu(
                    "Variant",
                    choices.map((other) => other.variant),
                    (index) => fill(view, changes(run, choices[index])),
                ),
            ),
        view,
    );
}
