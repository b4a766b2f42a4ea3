import { button, choice, fill, h, prose } from "dom.js";
import { clamp } from "format.js";
import { codeAt, isInSource, lineNumber, linkToLine, placeText } from "places.js";

/**
 * @param {Run} run
 * @returns {Trace[]}
 */
export function tracesOf(run) {
    return [run, ...run.further_traces].filter(({ trace }) => trace.length > 0);
}

/** @param {{expression: string, value: string}} term */
function valueOf({ expression, value }) {
    return h("code", {}, expression, value && [" → ", h("b", {}, value)]);
}

/**
 * The lines around a step, with its values under its own.
 * @param {Run} run
 * @param {TraceStep} step
 */
function stepInSource(run, step) {
    const reach = 6;
    const values = h(
        "div",
        { class: "values" },
        h("p", {}, valueOf(step)),
        step.operands.length > 0 &&
            h(
                "ul",
                {},
                step.operands.map((operand) => h("li", {}, valueOf(operand))),
            ),
        step.remark && h("p", { class: "quiet" }, prose(step.remark)),
    );
    if (!isInSource(run, step)) {
        return [values];
    }
    const first = Math.max(1, step.line - reach);
    return Array.from({ length: 2 * reach + 1 }, (_, at) => ({ file: step.file, line: first + at }))
        .filter((place) => isInSource(run, place))
        .flatMap((place) => {
            const isHere = place.line === step.line;
            const row = h(
                "div",
                { class: isHere ? "line current" : "line" },
                lineNumber(place.line),
                codeAt(run, place, [step]),
            );
            return isHere ? [row, values] : [row];
        });
}

/**
 * @param {Run} run
 * @param {TraceStep} step
 */
function whereAndWho(run, step) {
    const who = step.launch > 0 && `launch ${step.launch}${step.kernel && ` (\`${step.kernel}\`)`}`;
    return [
        who ? prose(`${who}, work-item (${step.work_item.join(", ")})`) : [],
        step.line > 0 && [", ", linkToLine(run, step)],
    ].flat(2);
}

/**
 * A list of the steps, and the chosen one in its source.
 * @param {Run} run
 * @param {TraceStep[]} steps
 */
function stepper(run, steps) {
    const deepestIndent = 10;
    const status = h("span", { role: "status" });
    const source = h("div", { class: "listing" });
    const items = steps.map((step, index) =>
        h(
            "li",
            {
                role: "option",
                id: `step-${index + 1}`,
                onclick: () => show(index),
                style: `--depth: ${Math.min(step.depth, deepestIndent)}`,
            },
            h("span", { class: "quiet" }, step.line > 0 && placeText(run, step)),
            step.expression ? valueOf(step) : h("span", {}, prose(step.remark)),
        ),
    );
    const list = h("ol", { class: "steps", role: "listbox", tabindex: 0, "aria-label": "Steps" }, items);
    let current = 0;
    const back = button("◀ Previous", () => show(current - 1));
    const forward = button("Next ▶", () => show(current + 1));

    /** @param {number} index */
    function show(index) {
        current = clamp(index, 0, steps.length - 1);
        const item = items[current];
        items.forEach((other) => other.setAttribute("aria-selected", String(other === item)));
        list.setAttribute("aria-activedescendant", item.id);
        list.scrollTop = clamp(list.scrollTop, item.offsetTop + item.offsetHeight - list.clientHeight, item.offsetTop);
        // A button that is really disabled would lose the focus.
        back.setAttribute("aria-disabled", String(current === 0));
        forward.setAttribute("aria-disabled", String(current === steps.length - 1));
        fill(status, h("strong", {}, `Step ${current + 1} of ${steps.length}:`), " ", whereAndWho(run, steps[current]));
        fill(source, stepInSource(run, steps[current]));
    }

    list.addEventListener("keydown", (event) => {
        const move = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1, Home: -Infinity, End: Infinity }[
            event.key
        ];
        if (move && !event.altKey && !event.metaKey) {
            event.preventDefault();
            show(current + move);
        }
    });
    show(0);
    return [
        h("div", { class: "toolbar" }, back, forward, status),
        h("div", { class: "stepper" }, list, source),
        steps.some(({ depth }) => depth > 0) &&
            h("p", { class: "quiet" }, "The store comes first. Under each step stand those that gave its operands."),
    ];
}

/** @param {Run} run */
export function traceSection(run) {
    const traces = tracesOf(run);
    if (traces.length === 0) {
        return false;
    }
    const panel = h("div", {}, stepper(run, traces[0].trace));
    const subjects = traces.map((trace) => trace.trace_of);
    const picker = choice("Trace of", subjects, 0, (index) => fill(panel, stepper(run, traces[index].trace)));
    return h("div", { class: "card padded" }, h("div", { class: "subjects", "data-option": "trace" }, picker), panel);
}
