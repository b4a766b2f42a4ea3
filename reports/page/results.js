import { h } from "dom.js";

/** @type {Results} */
export const results = JSON.parse(document.getElementById("results")?.textContent ?? "");

/**
 * Each has a sign and words of its own, so that colour is never needed to tell them apart.
 * @type {Record<Outcome, {sign: string, meaning: string}>}
 */
export const outcomes = {
    failed: { sign: "✕", meaning: "The run did not go as its case expects." },
    "fails as expected": { sign: "!", meaning: "The kernel is faulty. Its case expects these faults, so it passes." },
    "warns as expected": { sign: "△", meaning: "The kernel draws the warnings that its case expects." },
    "no fault found": {
        sign: "○",
        meaning: "The checks found no error, but nothing confirms that the output is right.",
    },
    correct: { sign: "✓", meaning: "The output matches what is expected, and the checks found no error." },
    skipped: {
        sign: "–",
        meaning: "Nothing is confirmed: the kernel was not run or not checked, or its program failed.",
    },
};

/**
 * @param {Outcome} outcome
 * @param {string} label
 */
export function badge(outcome, label = outcome) {
    return h(
        "span",
        { class: "badge", "data-outcome": outcome },
        h("span", { "aria-hidden": "true" }, outcomes[outcome].sign),
        label,
    );
}

/** @param {Run} run */
export function nameOf(run) {
    return run.variant && run.variant !== "default" ? `${run.case} / ${run.variant}` : run.case;
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string} keyOf
 */
export function groupBy(items, keyOf) {
    /** @type {Map<string, Item[]>} */
    const groups = new Map();
    for (const item of items) {
        const group = groups.get(keyOf(item)) ?? [];
        groups.set(keyOf(item), group);
        group.push(item);
    }
    return groups;
}

/** @param {Run} run */
export function differencesOf(run) {
    return results.device_differences.filter(({ runs }) => runs.some((index) => results.runs[index] === run));
}

/**
 * Under `exec`, the run that holds what belongs to no kernel.
 * @param {Run} run
 */
export function isHostRun(run) {
    return run.case === "(host)" && !run.case_file;
}

/**
 * Empty if the kernel ran.
 * @param {Run} run
 */
export function whyNotRun(run) {
    const has = (/** @type {string} */ kind) => [...run.findings, ...run.silenced].some((found) => found.kind === kind);
    if (isHostRun(run) || run.checked_launches + run.unchecked_launches + run.outputs.length > 0) {
        return "";
    }
    if (has("build-error") || has("launch-error")) {
        return `The kernel did not run: ${has("build-error") ? "it does not build" : "the driver refused the launch"}.`;
    }
    if (has("crash") || has("timeout")) {
        return "The kernel did not run to its end.";
    }
    return run.findings.length === 0 && ["skipped", "failed"].includes(run.outcome) ? "The kernel did not run." : "";
}
