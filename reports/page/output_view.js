import { choice, fill, h, prose } from "dom.js";
import { findingCard, kindChip, linkToFinding, outputOf } from "findings.js";
import { counted, grouped, percent } from "format.js";
import { histogram } from "histogram.js";
import { Inspector } from "inspector.js";
import { OutputData } from "output_data.js";

/** @param {Output} output */
function isFaulty(output) {
    return output.mismatches + output.excerpt.unwritten > 0;
}

/** @param {Output} output */
function standing(output) {
    const { type, shape, mismatches, tolerance, tolerance_reason: reason, has_unheld_values: unheld, excerpt } = output;
    const total = shape.reduce((product, size) => product * size, 1);
    // Results of release 0.1 do not say how many of the unwritten elements happen to be right.
    const count = excerpt.wrongly_written ?? Math.max(0, mismatches - excerpt.unwritten);
    const unwritten = excerpt.unwritten > 0 ? `, ${grouped(excerpt.unwritten)} never written` : "";
    const share = percent((count + excerpt.unwritten) / total);
    const faulty = `${grouped(count)} wrong${unwritten}, of ${counted(total, "element")} (${share})`;
    const uncompared = `Not compared: the case gives no right answer${unwritten}`;
    const equal = unheld ? "The type cannot hold all right values" : "Every element is right";
    const compared = mismatches + excerpt.unwritten > 0 ? faulty : equal;
    return h(
        "p",
        {},
        h("strong", {}, excerpt.has_expected ? compared : uncompared),
        " ",
        h(
            "span",
            { class: "quiet" },
            `${type}[${shape.join(", ")}]`,
            tolerance && `, tolerance: ${tolerance}`,
            reason && `; ${reason}`,
        ),
    );
}

/**
 * @param {Run} run
 * @param {Output} output
 */
function explanations(run, output) {
    const mostSuspects = 3;
    const items = output.explanations.map(({ summary, message, share, suspects }) => {
        const findings = suspects.flatMap((index) => run.findings[index] ?? []).slice(0, mostSuspects);
        return h(
            "li",
            {},
            h("strong", {}, prose(summary)),
            " ",
            h("span", { class: "quiet" }, `${percent(share)} of the mismatches`),
            h("p", {}, prose(`${message.charAt(0).toUpperCase()}${message.slice(1)}.`)),
            findings.length > 0 &&
                h(
                    "p",
                    {},
                    h("span", { class: "label" }, "may come from"),
                    findings.map((finding) =>
                        h("span", { class: "suspect" }, kindChip(finding), linkToFinding(run, finding)),
                    ),
                ),
        );
    });
    return (
        output.mismatches > 0 &&
        h(
            "div",
            {},
            h("h3", {}, "What the difference is"),
            items.length > 0
                ? h("ul", { class: "explanations" }, items)
                : h("p", { class: "quiet" }, "No simple pattern fits these errors."),
        )
    );
}

/**
 * @param {Run} run
 * @param {Output} output
 */
function outputPanel(run, output) {
    const mismatch = run.findings.find((finding) => outputOf(run, finding) === output);
    const pictures = h("div", { class: "pictures" });
    const notice = (/** @type {string} */ text) => fill(pictures, h("p", { class: "notice" }, text));
    if (output.excerpt.patches.length === 0) {
        notice("The values of this output are left out, to keep this file small. A report of fewer runs has them.");
    } else {
        OutputData.open(output).then(
            (data) => {
                const inspector = new Inspector(run, data);
                fill(pictures, inspector.element);
                inspector.redraw();
                pictures.dispatchEvent(new Event("unpacked", { bubbles: true }));
            },
            (error) => notice(`The values of this output cannot be read: ${error.message}`),
        );
    }
    return [
        standing(output),
        pictures,
        h("div", { class: "analysis" }, explanations(run, output), output.mismatches > 0 && histogram(output)),
        mismatch && h("details", {}, h("summary", {}, "The finding in full"), findingCard(run, mismatch)),
        run.compared_checked_output &&
            h(
                "p",
                { class: "quiet" },
                "The kernel was not safe to run as it is. This is the " +
                    "output of the checked kernel, where a faulty read gives 0 and a faulty write is dropped.",
            ),
    ];
}

/** @param {Run} run */
export function outputsSection(run) {
    if (run.outputs.length === 0) {
        return false;
    }
    const first = Math.max(0, run.outputs.findIndex(isFaulty));
    const panel = h("div", {}, outputPanel(run, run.outputs[first]));
    const labels = run.outputs.map(
        (output) => `${isFaulty(output) ? "✕ " : output.excerpt.has_expected ? "✓ " : ""}${output.name}`,
    );
    return h(
        "div",
        { class: "card padded" },
        h(
            "div",
            { class: "output-names", "data-option": "output" },
            choice(
                "Output",
                labels,
                first,
                (index) => fill(panel, outputPanel(run, run.outputs[index])),
                run.outputs.map(({ name }) => name),
            ),
        ),
        panel,
    );
}
