import { h } from "dom.js";
import { counted, grouped } from "format.js";
import { linkToLine } from "places.js";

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
 * A line that no checked launch reached may have run in an unchecked one, so such a run claims nothing.
 * @param {Run} run
 */
export function coverageOf(run) {
    return run.unchecked_launches > 0 ? [] : run.coverage;
}

/**
 * Without `--coverage`, each line that ran has the count 1 and no branches.
 * @param {Run} run
 */
export function hasCounts(run) {
    return run.coverage.some(({ count, branches }) => count > 1 || branches.length > 0);
}

/**
 * Whether or how often a line ran, for the margin.
 * @param {LineCoverage | undefined} line
 * @param {boolean} isCounted
 */
export function countCell(line, isCounted) {
    if (!line?.count || !isCounted) {
        return h("span", { class: "count" }, line && (line.count > 0 ? "ran" : "never"));
    }
    return h("span", { class: "count", title: `ran ${counted(line.count, "time")}` }, `${compact.format(line.count)}×`);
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

/**
 * A pass says nothing of these lines.
 * @param {Run} run
 */
export function unreachedNotice(run) {
    const mostLinks = 8;
    const lines = coverageOf(run).filter(({ count }) => count === 0);
    const links = lines.slice(0, mostLinks).flatMap((line) => [", ", linkToLine(run, line)]);
    const rest = lines.length > mostLinks && ` and ${grouped(lines.length - mostLinks)} more`;
    return lines.length > 0 && h("p", { class: "notice" }, "Never ran, and so not checked: ", links.slice(1), rest);
}
