import { button, fill, h, menu } from "dom.js";
import { percent } from "format.js";
import { gestureHelp } from "gestures.js";
import { ImageView } from "image_view.js";
import { PlotView } from "plot_view.js";
import { readoutOf } from "readout.js";
import { Viewport } from "viewport.js";

/** @typedef {import("output_data.js").OutputData} OutputData */

/**
 * The ways to show a cell's components, and the one to start with.
 * @param {OutputData} data
 */
function componentChoices(data) {
    const { type, extent, output } = data;
    const each = Array.from({ length: type.components }, (_, at) => ({ name: type.nameOf(at), components: [at] }));
    const canBeColour = extent[1] > 1 && (type.components === 3 || type.components === 4);
    const choices = canBeColour ? [{ name: "first three as colour", components: [0, 1, 2] }, ...each] : each;
    const showsFault = (/** @type {{components: number[]}} */ { components }) => {
        for (let sample = 0; sample < data.overview.samples; ++sample) {
            if (components.some((component) => data.overview.state(sample, component))) {
                return true;
            }
        }
        return false;
    };
    return {
        choices,
        first: output.mismatches > 0 && choices.length > 1 ? Math.max(0, choices.findIndex(showsFault)) : 0,
    };
}

/** @param {OutputData} data */
function whatIsLeftOut(data) {
    if (data.overview.isExact) {
        return false;
    }
    const step = data.overview.patch.step.filter((size) => size > 1).join(" × ");
    const kept = data.shareKept();
    return h(
        "p",
        { class: kept < 1 ? "notice" : "quiet" },
        kept < 1 &&
            `To keep this file small, the values of ${percent(1 - kept)} of the elements are left out; places ` +
                "with faults were kept first. ",
        kept < 1 ? "There, and when zoomed out, " : "When zoomed out, ",
        `one element stands for each block of ${step}: `,
        "a faulty one, if the block has any. The counts and the histogram cover every element.",
    );
}

/**
 * @param {Viewport} viewport
 * @returns {[HTMLElement, () => void]} The control, and what brings it up to date.
 */
function sliceControl(viewport) {
    const slider = h("input", { type: "range", name: "slice", min: 0, max: viewport.extent[0] - 1 });
    const number = h("span");
    slider.addEventListener("input", () => viewport.moveCursor([Number(slider.value) - viewport.cursor[0], 0, 0]));
    return [
        h("label", { hidden: viewport.extent[0] === 1 }, "Slice", slider, number),
        () => {
            slider.value = String(viewport.cursor[0]);
            number.textContent = `${viewport.cursor[0]} (of 0 to ${slider.max})`;
        },
    ];
}

/**
 * The pictures or the plot of an output, their controls, and the values at the cursor.
 * @param {OutputData} data
 */
export function inspector(data) {
    const { choices, first } = componentChoices(data);
    const landmarks = data.output.excerpt.landmarks.slice(0, 2).map((element) => data.pointOf(element));
    const viewport = new Viewport(data.extent, choices[first].components);
    viewport.cursor = landmarks[0] ?? viewport.cursor;
    const viewer = viewport.isPlot ? new PlotView(data, viewport) : new ImageView(data, viewport);
    const readout = h("div", { class: "readout", "aria-live": "polite" });
    const [slices, updateSlices] = sliceControl(viewport);

    let isQueued = false;
    const redraw = () => {
        isQueued = false;
        if (viewer.element.isConnected) {
            viewer.draw();
            updateSlices();
            fill(readout, readoutOf(data, viewport.cursor));
        }
    };
    viewport.onChange = data.onTile = () => {
        if (!isQueued) {
            isQueued = true;
            requestAnimationFrame(redraw);
        }
    };
    new ResizeObserver(viewport.onChange).observe(viewer.element);

    const lanes = menu(
        data.type.lanes > 1 ? "Lane" : "Channel",
        choices.map(({ name }) => name),
        (index) => {
            viewport.components = choices[index].components;
            viewport.onChange();
        },
    );
    /** @type {HTMLSelectElement} */ (lanes.control).selectedIndex = first;
    const controls = h(
        "div",
        { class: "toolbar" },
        h(
            "div",
            { class: "choice", role: "group", "aria-label": "Zoom" },
            button("−", () => viewport.zoomBy(0.5), { "aria-label": "Zoom out" }),
            button("+", () => viewport.zoomAtCursor(2), { "aria-label": "Zoom in" }),
            button("Fit", () => viewport.fit()),
        ),
        landmarks.map((point, index) =>
            button(["Go to the first error", "Go to the worst"][index], () => viewport.reveal(point)),
        ),
        choices.length > 1 && lanes,
        slices,
    );
    return h(
        "div",
        {},
        viewer.element,
        readout,
        controls,
        h("p", { class: "quiet" }, gestureHelp),
        whatIsLeftOut(data),
    );
}
