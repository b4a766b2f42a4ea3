import { linkTo } from "address.js";
import { codeLine, commentStates } from "code.js";
import { h } from "dom.js";

/** @typedef {{file: string, line: number}} Line */
/** @type {Map<string, {lines: string[], inComment: boolean[]}>} By text, since variants share files. */
const listings = new Map();

/**
 * @param {Run} run
 * @param {string} file
 */
function listingOf(run, file) {
    const text = Object.keys(run.sources).includes(file) ? run.sources[file] : "";
    let listing = listings.get(text);
    if (!listing) {
        const lines = text ? text.replace(/(\r\n|\r|\n)$/, "").split(/\r\n|\r|\n/) : [];
        listing = { lines, inComment: commentStates(lines) };
        listings.set(text, listing);
    }
    return listing;
}

/**
 * @param {Run} run
 * @param {string} file
 */
export function sourceLines(run, file) {
    return listingOf(run, file).lines;
}

/**
 * @param {Run} run
 * @param {Line} place
 */
export function isInSource(run, { file, line }) {
    return line > 0 && line <= sourceLines(run, file).length;
}

/**
 * @param {Line} one
 * @param {Line} other
 */
export function isSameLine(one, other) {
    return one.file === other.file && one.line === other.line;
}

/** @param {string} file */
export function baseName(file) {
    return file.slice(file.lastIndexOf("/") + 1);
}

/**
 * @param {Run} run
 * @param {Line} place
 */
export function placeText(run, { file, line }) {
    const isUnique = Object.keys(run.sources).filter((other) => baseName(other) === baseName(file)).length === 1;
    return line === 0 ? file : `${file === run.main_source ? "line " : `${isUnique ? baseName(file) : file}:`}${line}`;
}

/**
 * The id of a line in the Source section, by which an address names it.
 * @param {Run} run
 * @param {Line} place
 */
export function lineId(run, place) {
    return placeText(run, place).replace(/\s/g, "-");
}

/**
 * Plain text when the report does not hold that line.
 * @param {Run} run
 * @param {Line} place
 */
export function linkToLine(run, place) {
    const text = placeText(run, place);
    return isInSource(run, place) ? h("a", { href: linkTo(run, { at: lineId(run, place) }) }, text) : text;
}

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
 * A line's text, coloured, with those of the places marked that are on it.
 * @param {Run} run
 * @param {Line} line
 * @param {Place[]} places
 */
export function codeAt(run, line, places = []) {
    const { lines, inComment } = listingOf(run, line.file);
    const text = lines[line.line - 1];
    const spans = places.filter((place) => isSameLine(place, line)).map((place) => spanOf(text, place));
    return codeLine(text, inComment[line.line - 1], spans);
}

/** @param {number} line */
export function lineNumber(line) {
    return h("span", { class: "number" }, line > 0 && String(line));
}
