import { h } from "dom.js";
import { groupBy, results } from "results.js";

/** @param {Run} run */
const identityOf = (run) => JSON.stringify([run.device, run.driver]);

/** One run for each device. A case that could not be read has none. */
const examples = [...groupBy(results.runs, identityOf).values()].map(([first]) => first);
const named = examples.filter((run) => run.device);

/**
 * The shortest name that tells the run's device from the others in this report. Two drivers give one processor much
 * the same name, so the driver's comes first.
 * @param {Run} run
 */
export function deviceOf({ device, driver }) {
    if (!device) {
        return named.length === 1 ? named[0].driver || named[0].device : "no device";
    }
    if (driver && named.filter((other) => other.driver === driver).length === 1) {
        return driver;
    }
    return named.filter((other) => other.device === device).length > 1 ? `${device} (${driver})` : device;
}

export const devices = [...new Set(examples.map(deviceOf))];

/**
 * All that is known of the device of that name.
 * @param {string} name
 */
export function deviceHeading(name) {
    const run = named.find((other) => deviceOf(other) === name);
    const rest = [run?.device, run?.driver].find((part) => part && !name.includes(part));
    return [h("strong", {}, name), rest && h("div", { class: "quiet" }, rest)];
}
