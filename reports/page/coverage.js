import { h } from "dom.js";
import { counted, grouped } from "format.js";

const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

/**
 * For each condition on the line that went one way only, which.
 * @param {LineCoverage} line
 */
function oneSided({ branches }) {
    const conditions = Array.from({ length: branches.length / 2 }, (_, at) => branches.slice(2 * at, 2 * at + 2));
    return conditions.flatMap(([held, failed]) => (!held === !failed ? [] : held ? "always true" : "never true"));
}

/**
 * How often a line ran, for the margin.
 * @param {LineCoverage | undefined} line
 */
export function countCell(line) {
    const title = line ? `ran ${counted(line.count, "time")}` : false;
    return h("span", { class: "count", title }, line && (line.count > 0 ? `${compact.format(line.count)}×` : "never"));
}

/** @param {LineCoverage | undefined} line */
export function branchRemark(line) {
    const remarks = [...new Set(line && oneSided(line))].join(", ");
    return (
        remarks && h("span", { class: "chip warning" }, `${line?.branches.length === 2 ? "" : "in part "}${remarks}`)
    );
}

/** @param {LineCoverage[]} lines */
export function coverageSummary(lines) {
    const ran = lines.filter(({ count }) => count > 0).length;
    const conditions = lines.flatMap(oneSided).length;
    const remark = conditions > 0 ? `; ${counted(conditions, "condition")} went one way only` : "";
    return `${grouped(ran)} of ${counted(lines.length, "line")} ran${remark}`;
}
