import { deviceOf, devices } from "devices.js";
import { button, h } from "dom.js";
import { outcomes, results } from "results.js";

/** @typedef {Record<"search" | "outcome" | "finding" | "device", string>} Filter Empty for any. */

export const outcomesSeen = /** @type {Outcome[]} */ (Object.keys(outcomes)).filter((name) =>
    results.runs.some((run) => run.outcome === name),
);
const kindsSeen = [...new Set(results.runs.flatMap((run) => run.findings.map((finding) => finding.kind)))].sort();

/**
 * Each word after one space, so that "out of bounds" finds `out-of-bounds`, and "race" does not find "trace".
 * @param {string} text
 */
function plain(text) {
    return ` ${text}`
        .toLowerCase()
        .replace(/[-_/`'"([\s]+/g, " ")
        .trimEnd();
}

/** @param {Run} run */
function wordsOf(run) {
    return [
        `${run.case} ${run.variant}`,
        run.title,
        run.reason,
        devices.length > 1 ? `${run.device} ${run.driver}` : "",
        ...run.causes.map(({ message }) => message),
        ...run.findings.map(({ kind, rule, message, file }) => `${rule ?? kind} ${message} ${file}`),
        ...run.outputs.flatMap(({ explanations }) => explanations.map(({ summary }) => summary)),
    ]
        .map(plain)
        .join("\n");
}

/**
 * By the first reading that fits any run: as its name, as a phrase, as separate words, or as part of a word.
 * @param {string} search
 */
function runsWith(search) {
    const texts = results.runs.map((run) => (search ? wordsOf(run) : ""));
    const having = (/** @type {string[]} */ parts) =>
        results.runs.filter((_, index) => parts.every((part) => texts[index].includes(part)));
    const readings = [[plain(search)], search.split(/\s+/).map(plain), [plain(search).trim()]];
    const named = results.runs.filter((run) => plain(`${run.case} ${run.variant}`) === plain(search));
    return [named, ...readings.map(having)].find((runs) => runs.length > 0) ?? [];
}

/** @param {Filter} filter */
export function runsPassing({ search, outcome, finding, device }) {
    return runsWith(search).filter(
        (run) =>
            (!outcome || run.outcome === outcome) &&
            (!device || deviceOf(run) === device) &&
            (!finding || run.findings.some(({ kind }) => kind === finding)),
    );
}

/**
 * @param {string} name
 * @param {string[]} values
 */
function selectOf(name, values) {
    return h(
        "select",
        { name, autocomplete: "off" },
        ["", ...values].map((value) => h("option", { value }, value || "any")),
    );
}

/** The controls. The address holds their values, so the browser is told not to restore its own. */
export class FilterBar {
    /** @param {() => void} onChange */
    constructor(onChange) {
        const search = h("input", {
            type: "search",
            name: "search",
            placeholder: "name or message",
            autocomplete: "off",
        });
        this.controls = {
            search,
            outcome: selectOf("outcome", outcomesSeen),
            finding: selectOf("finding", kindsSeen),
            device: selectOf("device", devices),
        };
        this.status = h("span", { role: "status", class: "quiet" });
        this.clear = button("Clear", () => {
            this.set({});
            search.focus();
            onChange();
        });
        this.element = h(
            "div",
            { class: "toolbar", role: "search", oninput: onChange, onchange: onChange },
            h("label", {}, "Search", search),
            h("label", {}, "Outcome", this.controls.outcome),
            h("label", {}, "Finding", this.controls.finding),
            devices.length > 1 && h("label", {}, "Device", this.controls.device),
            this.status,
            this.clear,
        );
    }

    /** @returns {Filter} */
    get filter() {
        const { search, outcome, finding, device } = this.controls;
        return { search: search.value, outcome: outcome.value, finding: finding.value, device: device.value };
    }

    /** @param {import("address.js").Options} options */
    set(options) {
        for (const [name, control] of Object.entries(this.controls)) {
            const value = options[name] ?? "";
            control.value = value;
            // An address from an earlier report may ask for a kind that has been fixed since.
            if (control.value !== value && control instanceof HTMLSelectElement) {
                control.append(h("option", { value, selected: true }, value));
            }
        }
    }
}
