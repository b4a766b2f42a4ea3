import { unwrittenBit } from "block.js";
import { h } from "dom.js";

/**
 * The values of one cell, exactly.
 * @param {import("output_data.js").OutputData} data
 * @param {Point} point
 */
export function readoutOf(data, point) {
    const { output, type } = data;
    const indices = data.subscriptsOf(point).slice(0, type.channels > 1 ? -1 : undefined);
    const name = h("code", { class: "subscript" }, `${output.name}[${indices.join(", ")}]`);
    const block = data.blockAt(point);
    if (!block.isExact) {
        const isComing = data.tilesIn(point, point).length > 0;
        return [
            name,
            h("span", { class: "quiet" }, isComing ? "…" : "This element's values are left out of the report."),
        ];
    }
    const sample = block.sampleAt(point);
    const components = Array.from({ length: type.components }, (_, component) => component);
    const states = components.map((component) => block.state(sample, component));
    /** @type {(label: string, textOf: (component: number) => string) => HTMLElement} */
    const field = (label, textOf) => {
        const texts = components.map((at) => (label !== "expected" && states[at] & unwrittenBit ? "–" : textOf(at)));
        return h(
            "span",
            {},
            h("span", { class: "label" }, label),
            h("code", { "data-value": label }, texts.length > 1 ? `(${texts.join("; ")})` : texts[0]),
        );
    };
    const state = states.reduce((all, one) => all | one, 0);
    const isEqual = components.every((component) => block.difference(sample, component) === 0);
    const good = isEqual ? "✓ right" : type.isFloat ? "✓ within the tolerance" : "✓ passes";
    const faulty = components.filter((component) => states[component]).map((component) => type.nameOf(component));
    const where = faulty.length < components.length ? ` in ${faulty.join(", ")}` : "";
    const standing = state ? `✕ ${state & unwrittenBit ? "never written" : "wrong"}${where}` : data.hasExpected && good;
    return [
        name,
        data.hasExpected && field("expected", (component) => block.text("expected", sample, component)),
        field("actual", (component) => block.text("actual", sample, component)),
        data.hasExpected && field("difference", (component) => block.differenceText(sample, component, 6)),
        standing && h("strong", { class: state ? "bad" : "good" }, standing),
    ];
}
