import { linkTo } from "address.js";
import { commandBox, commandFor } from "commands.js";
import { h } from "dom.js";
import { tracesOf } from "trace_view.js";

/**
 * A subject may name a lane, a member or another channel of the same pixel, as in "dst[3, 118].y".
 * @param {Trace} trace
 * @param {Output} output
 * @param {number[]} subscripts
 */
function isAbout(trace, output, subscripts) {
    const [, name, indices = ""] = /^([^[]*)\[([^\]]*)\]/.exec(trace.trace_of) ?? [];
    const own = indices.split(",").map(Number);
    const ofCell = output.holds_structs || output.excerpt.channels > 1 ? subscripts.slice(0, -1) : subscripts;
    return name === output.name && ofCell.every((index, axis) => index === own[axis]);
}

/**
 * @param {Run} run
 * @param {Trace} trace
 */
export function linkToTrace(run, { trace_of: subject }) {
    const href = linkTo(run, { at: "trace", trace: subject });
    return h("a", { href }, "Step through how ", h("code", {}, subject), " got its value");
}

/**
 * The way to an element's trace: the one in the page, or else the command that makes it.
 * @param {Run} run
 * @param {Output} output
 * @param {number[]} subscripts Of a struct, the last counts its bytes.
 */
export function whyOf(run, output, subscripts) {
    const trace = tracesOf(run).find((other) => isAbout(other, output, subscripts));
    if (trace) {
        return [linkToTrace(run, trace)];
    }
    const element = `${output.name}[${output.holds_structs ? subscripts.slice(0, -1) : subscripts}]`;
    const command = commandFor(run, "trace", "--element", element);
    return command ? [h("span", { class: "label" }, "To see how it got its value, run"), commandBox(command)] : [];
}
