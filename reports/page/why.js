import { linkTo } from "address.js";
import { commandBox, commandFor } from "commands.js";
import { h } from "dom.js";
import { tracesOf } from "trace_view.js";

/**
 * The way to an element's trace: the one in the page, or else the command that makes it.
 * @param {Run} run
 * @param {string} element Such as "dst[3,118]".
 */
export function whyOf(run, element) {
    const trace = tracesOf(run).find((other) => other.trace_of.replace(/\s/g, "") === element);
    if (trace) {
        const href = linkTo(run, { at: "trace", trace: trace.trace_of });
        return [h("a", { href }, "Step through how ", h("code", {}, element), " got its value")];
    }
    const command = commandFor(run, "trace", "--element", element);
    return command ? [h("span", { class: "label" }, "To see how it got its value, run"), commandBox(command)] : [];
}
