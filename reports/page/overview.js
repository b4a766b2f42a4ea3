import { fill, h, menu, prose } from "dom.js";
import { kindChip } from "findings.js";
import { counted } from "format.js";
import { badge, differencesOf, groupBy, linkTo, outcomes, results } from "results.js";

const devices = [...groupBy(results.runs, (run) => run.device).keys()];
const kinds = [...new Set(results.runs.flatMap((run) => run.findings.map((finding) => finding.kind)))].sort();
const runsByOutcome = groupBy(results.runs, (run) => run.outcome);
const outcomesSeen = /** @type {Outcome[]} */ (Object.keys(outcomes)).filter((name) => runsByOutcome.has(name));
const filter = { text: "", outcome: "", kind: "", device: "" };

/** @param {Run} run */
function passesFilter(run) {
    const words = [run.case, run.variant, run.title, ...run.findings.map((found) => `${found.kind} ${found.message}`)];
    return (
        words.join(" ").toLowerCase().includes(filter.text.toLowerCase()) &&
        (!filter.outcome || run.outcome === filter.outcome) &&
        (!filter.device || run.device === filter.device) &&
        (!filter.kind || run.findings.some((finding) => finding.kind === filter.kind))
    );
}

/** @param {Run[]} runs Of one variant. */
function whatWasFound(runs) {
    const findings = groupBy(
        runs.flatMap((run) => run.findings),
        (finding) => finding.severity + finding.kind,
    );
    const explanations = runs.flatMap((run) => run.outputs).flatMap((output) => output.explanations);
    const remarks = new Set(explanations.map((explanation) => explanation.summary));
    for (const run of runs) {
        if (run.outcome === "skipped" || (run.outcome === "failed" && run.findings.length === 0)) {
            remarks.add(run.reason);
        }
        if (run.silenced.length > 0) {
            remarks.add(`${run.silenced.length} silenced`);
        }
    }
    return h(
        "td",
        {},
        [...findings.keys()].sort().map((key) => kindChip((findings.get(key) ?? [])[0])),
        runs.some((run) => differencesOf(run).length > 0) && h("span", { class: "chip warning" }, "≠ devices differ"),
        remarks.size > 0 && h("div", { class: "quiet" }, prose([...remarks].join("; "))),
    );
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
            h("th", { scope: "row" }, h("a", { href: linkTo(ofVariant[0]) }, variant || runs[0].case)),
            columns.map((device) =>
                h(
                    "td",
                    {},
                    ofVariant
                        .filter((run) => run.device === device)
                        .map((run) => h("a", { href: linkTo(run) }, badge(run.outcome))),
                ),
            ),
            whatWasFound(ofVariant),
        ),
    );
    return h("tbody", {}, h("tr", { class: "case" }, heading), rows);
}

function matrix() {
    const runs = results.runs.filter(passesFilter);
    if (runs.length === 0) {
        return h(
            "p",
            { class: "notice" },
            results.runs.length > 0 ? "No run passes these filters." : "Nothing was run.",
        );
    }
    const columns = filter.device ? [filter.device] : devices;
    return h(
        "table",
        { class: "matrix" },
        h(
            "thead",
            {},
            h(
                "tr",
                {},
                ["Case and variant", ...columns, "What was found"].map((name) => h("th", { scope: "col" }, name)),
            ),
        ),
        [...groupBy(runs, (run) => run.case).values()].map((ofCase) => caseRows(ofCase, columns)),
    );
}

/** @param {() => void} update */
function filters(update) {
    const search = h("input", { type: "search", placeholder: "name or message", value: filter.text });
    search.addEventListener("input", () => {
        filter.text = search.value;
        update();
    });
    /** @type {(name: string, key: keyof typeof filter, values: string[]) => HTMLElement} */
    const pick = (name, key, values) =>
        menu(name, ["any", ...values], (index) => {
            filter[key] = values[index - 1] ?? "";
            update();
        });
    return h(
        "div",
        { class: "toolbar", role: "search" },
        h("label", {}, "Search", search),
        pick("Outcome", "outcome", outcomesSeen),
        pick("Finding", "kind", kinds),
        devices.length > 1 && pick("Device", "device", devices),
    );
}

export function overviewPage() {
    const table = h("div", { class: "card scrolls" }, matrix());
    const failed = runsByOutcome.get("failed")?.length ?? 0;
    const total = counted(results.runs.length, "run");
    return h(
        "div",
        {},
        h("h1", {}, failed > 0 ? `${failed} of ${total} failed` : `${total}, none failed`),
        h(
            "ul",
            { class: "tally" },
            outcomesSeen.map((outcome) =>
                h(
                    "li",
                    { class: "card" },
                    h("strong", {}, String(runsByOutcome.get(outcome)?.length)),
                    badge(outcome),
                    h("p", { class: "quiet" }, outcomes[outcome].meaning),
                ),
            ),
        ),
        filters(() => fill(table, matrix())),
        table,
    );
}
