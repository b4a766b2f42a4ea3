import { addressOf, linkTo, noteInAddress } from "address.js";
import { deviceHeading, deviceOf, devices } from "devices.js";
import { fill, h, prose } from "dom.js";
import { FilterBar, outcomesSeen, runsPassing } from "filters.js";
import { kindChip } from "findings.js";
import { counted, grouped } from "format.js";
import { scoreInWords } from "mutants_view.js";
import { badge, differencesOf, groupBy, outcomes, results } from "results.js";

/** @param {Run} run */
function remarksOn(run) {
    const hasReason = run.outcome === "skipped" || (run.outcome === "failed" && run.findings.length === 0);
    const explanations = run.outputs.flatMap((output) => output.explanations);
    return [
        ...new Set(explanations.map(({ summary }) => summary)),
        scoreInWords(run),
        hasReason && run.reason,
        run.silenced.length > 0 && `${run.silenced.length} silenced`,
    ].filter(Boolean);
}

/** @param {Run} run */
function kindsOf(run) {
    const groups = groupBy(run.findings, (finding) => finding.severity + finding.kind);
    return [...groups.keys()].sort().map((key) => (groups.get(key) ?? [])[0]);
}

/**
 * Once for the devices that agree, and else for each.
 * @param {Run[]} runs Of one variant.
 */
function whatWasFound(runs) {
    const alike = [...groupBy(runs, (run) => JSON.stringify(kindsOf(run).map(({ kind }) => kind))).values()];
    return h(
        "td",
        { class: "found" },
        alike.map((group) => {
            const remarks = [...new Set(group.flatMap(remarksOn))];
            const kinds = kindsOf(group[0]);
            const [cause] = group[0].causes;
            return (
                kinds.length + remarks.length > 0 &&
                h(
                    "div",
                    {},
                    alike.length > 1 && h("span", { class: "label" }, `on ${group.map(deviceOf).join(", ")}`),
                    kinds.map(kindChip),
                    cause && h("div", {}, prose(cause.message)),
                    remarks.length > 0 && h("div", { class: "quiet" }, prose(remarks.join("; "))),
                )
            );
        }),
        runs.some((run) => differencesOf(run).length > 0) && h("span", { class: "chip warning" }, "≠ devices differ"),
    );
}

/**
 * The one that went worst.
 * @param {Run[]} runs
 */
function mostTelling(runs) {
    return outcomesSeen.flatMap((outcome) => runs.filter((run) => run.outcome === outcome))[0];
}

/** @param {Run} run */
function outcomeLink(run) {
    const label = `${run.outcome}: ${run.case} ${run.variant} on ${deviceOf(run)}`;
    return h("a", { href: linkTo(run), "aria-label": label }, badge(run.outcome));
}

/**
 * @param {Run[]} runs Of one case.
 * @param {string[]} columns
 */
function caseRows(runs, columns) {
    const heading = h(
        "th",
        { colspan: columns.length + 2, scope: "rowgroup" },
        runs[0].case,
        " ",
        h("span", { class: "quiet" }, runs[0].title),
    );
    const rows = [...groupBy(runs, (run) => run.variant)].map(([variant, ofVariant]) =>
        h(
            "tr",
            {},
            h("th", { scope: "row" }, h("a", { href: linkTo(mostTelling(ofVariant)) }, variant || runs[0].case)),
            columns.map((device) =>
                h(
                    "td",
                    { "data-device": devices.length > 1 && device },
                    ofVariant.filter((run) => deviceOf(run) === device).map(outcomeLink),
                ),
            ),
            whatWasFound(ofVariant),
        ),
    );
    return h("tbody", {}, h("tr", { class: "case" }, heading), rows);
}

/**
 * @param {Run[]} runs
 * @param {string[]} columns
 */
function matrix(runs, columns) {
    if (runs.length === 0) {
        return h(
            "p",
            { class: "padded" },
            results.runs.length > 0 ? "No run passes these filters." : "Nothing was run.",
        );
    }
    const headings = ["Case and variant", ...columns.map(deviceHeading), "What was found"];
    return h(
        "table",
        { class: "matrix" },
        h(
            "thead",
            {},
            h(
                "tr",
                {},
                headings.map((name) => h("th", { scope: "col" }, name)),
            ),
        ),
        [...groupBy(runs, (run) => run.case).values()].map((ofCase) => caseRows(ofCase, columns)),
    );
}

function tally() {
    const countOf = (/** @type {Outcome} */ outcome) => results.runs.filter((run) => run.outcome === outcome).length;
    const total = counted(results.runs.length, "run");
    return [
        h("h1", {}, countOf("failed") > 0 ? `${countOf("failed")} of ${total} failed` : `${total}, none failed`),
        h(
            "ul",
            { class: "tally" },
            outcomesSeen.map((outcome) =>
                h(
                    "li",
                    { class: "card" },
                    h("strong", {}, String(countOf(outcome))),
                    badge(outcome),
                    h("p", { class: "quiet" }, outcomes[outcome].meaning),
                ),
            ),
        ),
    ];
}

/** @returns {Page & {link: () => string}} `link` leads back to it with its filters as they are. */
export function overviewPage() {
    const table = h("div", { class: "card scrolls" });
    const missing = h("p", { class: "notice" });
    let shown = "";
    const update = () => {
        const { filter } = bar;
        if (JSON.stringify(filter) !== shown) {
            shown = JSON.stringify(filter);
            const runs = runsPassing(filter);
            const total = counted(results.runs.length, "run");
            bar.clear.hidden = !Object.values(filter).some(Boolean);
            bar.status.textContent = bar.clear.hidden ? total : `${grouped(runs.length)} of ${total}`;
            fill(table, matrix(runs, filter.device ? [filter.device] : devices));
        }
    };
    const bar = new FilterBar(() => {
        update();
        noteInAddress(bar.filter);
    });
    return {
        element: h("div", {}, missing, tally(), bar.element, table),
        link: () => addressOf("all", bar.filter),
        show({ path, options }) {
            missing.hidden = ["", "all"].includes(path);
            fill(missing, `This report has no run named ${path}.`);
            bar.set(options);
            update();
        },
    };
}
