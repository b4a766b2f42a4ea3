import { foldedRows } from "code.js";
import { deviceOf } from "devices.js";
import { fill, h, menu } from "dom.js";
import { kindChip } from "findings.js";
import { diffLines } from "line_diff.js";
import { baseName, codeAt, lineNumber, sourceLines } from "places.js";
import { groupBy, results } from "results.js";

/**
 * @param {Run} run
 * @param {Run} sound
 */
function keyChanges(run, sound) {
    const keys = [...new Set([run, sound].flatMap((side) => Object.keys(side.case_keys)))].sort();
    const changed = keys.filter((key) => key !== "source" && run.case_keys[key] !== sound.case_keys[key]);
    /** @type {(side: Run, key: string) => HTMLElement} */
    const cell = (side, key) =>
        h(
            "td",
            { class: side === run ? "removed" : "added" },
            key in side.case_keys ? h("code", {}, side.case_keys[key]) : "not set",
        );
    return (
        changed.length > 0 &&
        h(
            "table",
            { class: "card keys" },
            h(
                "tr",
                {},
                ["In the case", `− ${run.variant}`, `+ ${sound.variant}`].map((name) =>
                    h("th", { scope: "col" }, name),
                ),
            ),
            changed.map((key) =>
                h("tr", {}, h("th", { scope: "row" }, h("code", {}, key)), cell(run, key), cell(sound, key)),
            ),
        )
    );
}

/**
 * @param {Run} run
 * @param {string} file
 * @param {Run} sound
 * @param {string} soundFile
 */
function fileChanges(run, file, sound, soundFile) {
    const rows = diffLines(sourceLines(run, file), sourceLines(sound, soundFile));
    const changed = rows.flatMap((row, index) => (row.before < 0 || row.after < 0 ? [index] : []));
    const rowsAt = (/** @type {number} */ index) => {
        const [old, next] = [rows[index].before + 1, rows[index].after + 1];
        const [style, sign] = !old ? ["added", "+"] : !next ? ["removed", "−"] : ["", ""];
        const here = run.findings.filter((finding) => finding.file === file && old > 0 && finding.line === old);
        return [
            h(
                "div",
                { class: `line ${style}` },
                [old, next].map(lineNumber),
                h("span", { class: "sign" }, sign),
                old ? codeAt(run, { file, line: old }) : codeAt(sound, { file: soundFile, line: next }),
                [...groupBy(here, (finding) => finding.kind).values()].map(([first]) => kindChip(first)),
            ),
        ];
    };
    return (
        changed.length > 0 &&
        h(
            "div",
            { class: "card listing" },
            h(
                "h3",
                {},
                h("span", { class: "removed" }, `− only in ${run.variant} (${baseName(file)})`),
                " ",
                h("span", { class: "added" }, `+ only in ${sound.variant} (${baseName(soundFile)})`),
            ),
            foldedRows(rows.length, changed, 3, rowsAt),
        )
    );
}

/**
 * The files that only one side has are paired by their names, or else with nothing.
 * @param {Run} run
 * @param {Run} sound
 */
function filePairs(run, sound) {
    /** @type {(side: Run, other: Run) => string[]} */
    const ownFiles = (side, other) =>
        Object.keys(side.sources).filter(
            (file) => file !== side.main_source && side.sources[file] !== other.sources[file],
        );
    const [mine, theirs] = [ownFiles(run, sound), ownFiles(sound, run)];
    const counterpartOf = (/** @type {string} */ file) =>
        mine.length === 1 && theirs.length === 1
            ? theirs[0]
            : (theirs.find((other) => baseName(other) === baseName(file)) ?? "");
    const unpaired = theirs.filter((file) => !mine.map(counterpartOf).includes(file));
    return [
        [run.main_source, sound.main_source],
        ...mine.map((file) => [file, counterpartOf(file)]),
        ...unpaired.map((file) => ["", file]),
    ];
}

/**
 * @param {Run} run
 * @param {Run} sound
 */
function changes(run, sound) {
    const keys = keyChanges(run, sound);
    const files = filePairs(run, sound).flatMap(([file, soundFile]) => fileChanges(run, file, sound, soundFile) || []);
    const lack = keys ? "" : " These results do not hold what else the two differ in.";
    const remark = `The source is the same as in ${sound.variant}.${lack}`;
    return [keys, ...files, files.length === 0 && h("p", { class: "quiet" }, remark)];
}

/** @param {Run} run */
export function changesSection(run) {
    const isSound = (/** @type {Run} */ other) => other.outcome === "correct" || other.outcome === "no fault found";
    const hasSource = (/** @type {Run} */ other) => sourceLines(other, other.main_source).length > 0;
    // What is sound on another device may be faulty on this one.
    const choices = results.runs.filter(
        (other) => other.case === run.case && deviceOf(other) === deviceOf(run) && isSound(other) && hasSource(other),
    );
    if (isSound(run) || run.outcome === "skipped" || choices.length === 0 || !hasSource(run)) {
        return false;
    }
    const view = h("div", {}, changes(run, choices[0]));
    const picker = menu(
        "Variant",
        choices.map((other) => other.variant),
        (index) => fill(view, changes(run, choices[index])),
    );
    return h("div", {}, choices.length > 1 && h("div", { class: "toolbar" }, picker), view);
}
