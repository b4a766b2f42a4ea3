// What follows the "#": `case/variant?at=line-16` for a run, and `all?finding=race` for the overview.
// It holds names and no numbers, so that it leads to the same place in a later report.

import { deviceOf, devices } from "devices.js";
import { results } from "results.js";

/** @typedef {Record<string, string | undefined>} Options */

/** @param {string} text */
function encoded(text) {
    return encodeURIComponent(text).replace(/%(2F|3A|2C|5B|5D|3D)/g, decodeURIComponent);
}

/** @param {string} text */
function decoded(text) {
    try {
        return decodeURIComponent(text);
    } catch {
        return text;
    }
}

/**
 * @param {string} path
 * @param {Options} options Empty ones are left out.
 */
export function addressOf(path, options) {
    const pairs = Object.entries(options).flatMap(([name, value]) => (value ? [`${name}=${encoded(value)}`] : []));
    return `#${encoded(path)}${pairs.length > 0 ? "?" : ""}${pairs.join("&")}`;
}

/** @param {Run} run */
const pathOf = (run) => `${run.case}/${run.variant}`;

/** @type {Map<string, Run[]>} */
const runsByPath = new Map();
results.runs.forEach((run) => runsByPath.set(pathOf(run), [...(runsByPath.get(pathOf(run)) ?? []), run]));

/**
 * @param {Run} run
 * @param {Options} options
 */
export function linkTo(run, options = {}) {
    // Cases in two folders can have one name.
    const copy = (runsByPath.get(pathOf(run)) ?? []).filter((other) => deviceOf(other) === deviceOf(run)).indexOf(run);
    return addressOf(pathOf(run), {
        device: devices.length > 1 ? deviceOf(run) : "",
        copy: copy > 0 ? String(copy + 1) : "",
        ...options,
    });
}

/**
 * @param {string} path
 * @param {Options} options
 * @returns {Run | undefined}
 */
function runAt(path, { device, copy }) {
    if (!path && results.runs.length === 1) {
        return results.runs[0];
    }
    const runs = runsByPath.get(path) ?? [];
    const onDevice = runs.filter((run) =>
        [deviceOf(run), run.device, run.driver].includes(device ?? deviceOf(runs[0])),
    );
    return onDevice[Number(copy ?? 1) - 1] ?? runs[0];
}

export function readAddress() {
    const [, path = "", query = ""] = /^#([^?]*)\??(.*)$/.exec(location.hash) ?? [];
    /** @type {Options} */
    const options = Object.fromEntries(new URLSearchParams(query));
    return { path: decoded(path), options, run: runAt(decoded(path), options) };
}

/**
 * Makes the address say what the reader has chosen, without a new step in the history.
 * @param {Options} changes
 */
export function noteInAddress(changes) {
    const { options, run } = readAddress();
    const address = run ? linkTo(run, { ...options, ...changes }) : addressOf("all", { ...options, ...changes });
    try {
        history.replaceState(history.state, "", address);
    } catch {
        // Browsers refuse more than some twenty changes a second, which a held key can reach.
    }
}
