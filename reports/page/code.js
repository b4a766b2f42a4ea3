import { button, h } from "dom.js";
import { counted } from "format.js";

const keywords =
    "(?:__)?(?:kernel|global|local|constant|private|read_only|write_only)|const|volatile|restrict|static|" +
    "inline|typedef|struct|union|enum|if|else|for|while|do|switch|case|default|break|continue|return|goto|sizeof|" +
    "void|bool|signed|unsigned|size_t|image\\w+_t|sampler_t|(?:u?(?:char|short|int|long)|half|float|double)\\d*";
const comment = /\/\/.*|\/\*.*?(?:\*\/|$)/.source;
const literal = /"(?:[^"\\]|\\.)*"?|\b\d[\w.]*/.source;
const tokens = new RegExp(`(${comment})|(${literal})|(#\\w+|\\b(?:${keywords})\\b)`, "g");
const longestColouredLine = 2000;

/**
 * For each line, whether it starts inside a block comment.
 * @param {string[]} lines
 */
export function commentStates(lines) {
    let inComment = false;
    return lines.map((line) => {
        const startsInComment = inComment;
        const last = [...`${inComment ? "/*" : ""}${line}`.slice(0, longestColouredLine).matchAll(tokens)].pop()?.[1];
        inComment = last !== undefined && last.startsWith("/*") && !last.slice(2).endsWith("*/");
        return startsInComment;
    });
}

/**
 * A line with its tokens coloured and some spans marked.
 * @param {string} line
 * @param {boolean} startsInComment
 * @param {[number, number][]} spans Start and end, in UTF-16 units.
 */
export function codeLine(line, startsInComment, spans = []) {
    const lead = startsInComment ? "/*" : "";
    const found = [...(lead + line).slice(0, longestColouredLine).matchAll(tokens)].map((match) => ({
        start: Math.max(0, (match.index ?? 0) - lead.length),
        end: (match.index ?? 0) + match[0].length - lead.length,
        style: match[1] ? "comment" : match[2] ? "literal" : "keyword",
    }));
    const cuts = [
        ...new Set([0, line.length, ...spans.flat(), ...found.flatMap(({ start, end }) => [start, end])]),
    ].sort((left, right) => left - right);
    return h(
        "code",
        {},
        cuts.slice(1).map((end, index) => {
            const start = cuts[index];
            const style = found.find((token) => token.start <= start && start < token.end)?.style ?? false;
            const isMarked = spans.some(([from, to]) => from <= start && start < to);
            return isMarked || style
                ? h(isMarked ? "mark" : "span", { class: style }, line.slice(start, end))
                : line.slice(start, end);
        }),
    );
}

/**
 * The rows near those that matter. Each gap between them becomes a button that unfolds it.
 * @param {number} count
 * @param {number[]} important
 * @param {number} context
 * @param {(index: number) => HTMLElement[]} rowsAt
 */
export function foldedRows(count, important, context, rowsAt) {
    const shown = new Uint8Array(count);
    important.forEach((index) => shown.fill(1, Math.max(0, index - context), index + context + 1));
    const rows = [];
    for (let start = 0, end = 0; start < count; start = end) {
        while (end < count && shown[end] === shown[start]) {
            ++end;
        }
        const [first, length] = [start, end - start];
        const unfolded = () => h("div", { tabindex: -1 }, Array.from({ length }, (_, at) => rowsAt(first + at)).flat());
        const fold = button(
            `Show ${counted(length, "more line")}`,
            () => {
                const block = unfolded();
                fold.replaceWith(block);
                block.focus({ preventScroll: true });
            },
            { class: "fold" },
        );
        rows.push(shown[start] || length <= 3 ? unfolded() : fold);
    }
    return rows;
}
