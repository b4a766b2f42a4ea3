import { h, prose, svg } from "dom.js";
import { kindChip } from "findings.js";
import { linkToLine } from "places.js";

const laneWidth = 64;
const rowHeight = 46;
const headHeight = 24;
const dotRadius = 9;
const gutter = 24;

/** @typedef {{x: number, y: number}} Dot */

/**
 * @param {Dot} from
 * @param {Dot[]} corners
 * @param {Dot} to It is reached from above or from the side.
 * @param {string} style
 */
function arrow(from, corners, to, style) {
    const last = corners[corners.length - 1] ?? from;
    const [right, down] = [Math.sign(to.x - last.x), Math.sign(to.y - last.y)];
    /** @type {(back: number, aside: number) => string} */
    const before = (back, aside) =>
        `${to.x - right * (dotRadius + back) + down * aside},${to.y - down * (dotRadius + back) + right * aside}`;
    return svg(
        "g",
        { class: style },
        svg("path", { d: `M${[from, ...corners].map(({ x, y }) => `${x},${y}`).join(" ")} ${before(8, 0)}` }),
        svg("polygon", { points: [before(1, 0), before(9, 4), before(9, -4)].join(" ") }),
    );
}

/**
 * A row has one dot, so an arrow passes no other if it goes down between the lanes and across in its last row.
 * @param {Dot} from
 * @param {Dot} to
 * @param {Dot[]} dots
 */
function orderArrow(from, to, dots) {
    const isClear = from.x === to.x && !dots.some(({ x, y }) => x === to.x && from.y < y && y < to.y);
    const x = from.x + (to.x > from.x ? gutter : -gutter);
    return arrow(from, isClear ? [] : [from.y + gutter, to.y].map((y) => ({ x, y })), to, "order");
}

/**
 * It goes across first and comes in from the far side, so that it hides no other.
 * @param {Dot} from
 * @param {Dot} to
 */
function missingArrow(from, to) {
    const x = to.x + (to.x < from.x ? -1 : 1) * (gutter + 4);
    const corners = [from.y, to.y].map((y) => ({ x, y }));
    return arrow(from, corners, to, "missing");
}

/**
 * A lane for the host and for each queue, a dot for each entry, and an arrow for each order.
 * @param {TimelineEntry[]} entries
 */
function graph(entries) {
    const lanes = [...new Set(entries.map(({ queue }) => queue))].sort();
    const middleOf = (/** @type {string} */ queue) => (lanes.indexOf(queue) + 0.5) * laneWidth;
    const dots = entries.map(({ queue }, index) => ({ x: middleOf(queue), y: headHeight + (index + 0.5) * rowHeight }));
    const [first, second] = dots.filter((_, index) => entries[index].unordered);
    const size = { width: lanes.length * laneWidth, height: headHeight + entries.length * rowHeight };
    return svg(
        "svg",
        { ...size, "aria-hidden": "true" },
        lanes.flatMap((queue) => [
            svg("text", { x: middleOf(queue), y: 14 }, queue || "host"),
            svg("path", { class: "lane", d: `M${middleOf(queue)} ${headHeight}V${size.height}` }),
        ]),
        entries.flatMap(({ after }, index) =>
            after.filter((earlier) => earlier < index).map((earlier) => orderArrow(dots[earlier], dots[index], dots)),
        ),
        second && missingArrow(first, second),
        dots.flatMap(({ x, y }, index) => [
            svg("circle", { class: entries[index].unordered && "unordered", cx: x, cy: y, r: dotRadius }),
            svg("text", { x, y: y + 4 }, String(index + 1)),
        ]),
    );
}

/**
 * What the graph shows, in words.
 * @param {Run} run
 * @param {TimelineEntry[]} entries
 */
function entryList(run, entries) {
    const first = entries.findIndex(({ unordered }) => unordered);
    const items = entries.map((entry, index) =>
        h(
            "li",
            { class: entry.unordered && "unordered" },
            h("div", { title: entry.name }, `${index + 1}. `, prose(entry.name)),
            h(
                "div",
                { class: "quiet" },
                entry.unordered && index > first && h("strong", { class: "bad" }, `✕ does not wait for ${first + 1}; `),
                entry.queue || "host",
                entry.after.length > 0 && `, after ${entry.after.map((earlier) => earlier + 1).join(" and ")}`,
                entry.line > 0 && [", ", linkToLine(run, entry)],
            ),
        ),
    );
    return h("ol", { style: `--row: ${rowHeight}px; --head: ${headHeight}px` }, items);
}

/**
 * The commands around each finding about their order.
 * @param {Run} run
 */
export function timelineSection(run) {
    const key = (/** @type {string} */ style, /** @type {string} */ name) =>
        h("span", { class: "key" }, h("i", { class: style }), name);
    const cards = run.findings
        .filter(({ timeline }) => timeline.length > 0)
        .map((finding) =>
            h(
                "div",
                { class: "card padded" },
                h("p", {}, kindChip(finding), prose(finding.message)),
                h("div", { class: "timeline" }, graph(finding.timeline), entryList(run, finding.timeline)),
                h(
                    "div",
                    { class: "legend" },
                    key("line-order", "an order that the program asks for"),
                    key("line-missing", "the order that is missing"),
                ),
            ),
        );
    return cards.length > 0 && h("div", {}, cards);
}
