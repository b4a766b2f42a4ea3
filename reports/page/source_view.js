import { codeLine, commentStates, foldedRows } from "code.js";
import { h, prose } from "dom.js";
import { findingCard, isInSource, outputIndexOf } from "findings.js";
import { sourceLines } from "results.js";

/**
 * Columns count bytes of UTF-8.
 * @param {string} line
 * @param {Place} place
 * @returns {[number, number]}
 */
function spanOf(line, { column, length }) {
    const bytes = new TextEncoder().encode(line);
    const unitsIn = (/** @type {number} */ count) =>
        new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, count)).length;
    return column === 0 ? [0, 0] : [unitsIn(column - 1), unitsIn(column - 1 + Math.max(length, 1))];
}

/**
 * @param {Run} run
 * @param {string} file
 */
function listing(run, file) {
    const lines = sourceLines(run, file);
    const inComment = commentStates(lines);
    const findings = run.findings.filter(
        (finding) => finding.file === file && isInSource(run, finding) && outputIndexOf(run, finding) < 0,
    );
    const notes = run.findings.flatMap((finding) =>
        finding.notes.filter(
            (note) => note.file === file && note.line > 0 && (note.line !== finding.line || note.file !== finding.file),
        ),
    );
    const rowsAt = (/** @type {number} */ index) => {
        const here = findings.filter((finding) => finding.line === index + 1);
        const notesHere = notes.filter((note) => note.line === index + 1);
        const spans = [...here, ...notesHere].map((place) => spanOf(lines[index], place));
        return [
            h(
                "div",
                { class: here.length > 0 ? "line flagged" : "line" },
                h("span", { class: "number" }, String(index + 1)),
                codeLine(lines[index], inComment[index], spans),
            ),
            ...here.map((finding) => findingCard(run, finding)),
            ...notesHere.map((note) =>
                h("div", { class: "finding" }, h("p", {}, h("span", { class: "label" }, "note"), prose(note.message))),
            ),
        ];
    };
    const longestUnfolded = 80;
    const important = [...findings, ...notes].map((place) => place.line - 1);
    const context = lines.length <= longestUnfolded ? longestUnfolded : 12;
    return h(
        "div",
        { class: "card listing" },
        h("h3", {}, file),
        foldedRows(lines.length, important.length > 0 ? important : [0], context, rowsAt),
    );
}

/**
 * The kernel's file, and each other one that a finding points into.
 * @param {Run} run
 */
export function sourceSection(run) {
    const named = run.findings.flatMap((finding) => [finding, ...finding.notes]).map((place) => place.file);
    const files = [...new Set([run.main_source, ...named])].filter((file) => sourceLines(run, file).length > 0);
    return (
        files.length > 0 &&
        h(
            "div",
            {},
            files.map((file) => listing(run, file)),
        )
    );
}
