import { noteInAddress, readAddress } from "address.js";
import { button, fill, h, menu } from "dom.js";
import { faultAfter, faultNear } from "fault_finder.js";
import { percent } from "format.js";
import { gestureHelp } from "gestures.js";
import { ImageView } from "image_view.js";
import { PlotView } from "plot_view.js";
import { readoutOf } from "readout.js";
import { Viewport } from "viewport.js";
import { whyOf } from "why.js";

/** @typedef {import("output_data.js").OutputData} OutputData */

/**
 * The ways to show a cell's components.
 * @param {OutputData} data
 */
function componentChoices({ type, extent }) {
    const each = Array.from({ length: type.components }, (_, at) => ({ name: type.nameOf(at), components: [at] }));
    const canBeColour = extent[1] > 1 && (type.components === 3 || type.components === 4);
    return canBeColour ? [{ name: "first three as colour", components: [0, 1, 2] }, ...each] : each;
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

/** The pictures or the plot of an output, their controls, and the values at the cursor. */
export class Inspector {
    /**
     * @param {Run} run
     * @param {OutputData} data
     */
    constructor(run, data) {
        this.run = run;
        this.data = data;
        this.choices = componentChoices(data);
        const viewport = (this.viewport = new Viewport(data.extent, this.choices[0].components));
        this.viewer = viewport.isPlot ? new PlotView(data, viewport) : new ImageView(data, viewport);
        this.readout = h("div", { class: "readout", "aria-live": "polite" });
        this.why = h("p", { class: "why" });
        this.lanes = menu(
            data.type.lanes > 1 ? "Lane" : "Channel",
            this.choices.map(({ name }) => name),
            (index) => this.showChoice(index),
        );
        const [slices, updateSlices] = sliceControl(viewport);
        this.updateSlices = updateSlices;
        this.element = h(
            "div",
            { class: "inspector", onaddress: () => this.followAddress() },
            this.viewer.element,
            this.readout,
            this.controls(slices),
            this.why,
            h("p", { class: "quiet" }, gestureHelp),
            whatIsLeftOut(data),
        );
        this.isQueued = false;
        /** The element at the cursor, as last drawn. */
        this.selected = "";
        viewport.onChange = data.onTile = () => this.queueRedraw();
        viewport.snap = (point, reach) => faultNear(data, point, reach, viewport.components);
        viewport.toFault = async (direction) => this.select(await faultAfter(data, viewport.cursor, direction));
        viewport.onPick = () =>
            noteInAddress({ at: "output", output: data.output.name, element: this.subscriptsAtCursor().join() });
        new ResizeObserver(viewport.onChange).observe(this.viewer.element);
        this.followAddress(data.output.excerpt.landmarks[0] ?? 0);
    }

    /** @param {number} [otherwise] The element to go to if the address names none of this output. */
    followAddress(otherwise) {
        const { data, viewport } = this;
        const { output, element } = readAddress().options;
        const named = output === data.output.name && element ? data.elementNamed(element) : undefined;
        const target = named ?? otherwise;
        if (target !== undefined) {
            viewport.centreOn(data.pointOf(target));
            this.showFaultyLane(viewport.cursor);
        }
    }

    /** @param {HTMLElement} slices */
    controls(slices) {
        const { data, viewport } = this;
        const { landmarks, unwritten } = data.output.excerpt;
        /** @type {(name: string, ...buttons: HTMLElement[]) => HTMLElement} */
        const group = (name, ...buttons) => h("div", { class: "choice", role: "group", "aria-label": name }, buttons);
        return h(
            "div",
            { class: "toolbar" },
            group(
                "Zoom",
                button("−", () => viewport.zoomAtCursor(0.5), { "aria-label": "Zoom out" }),
                button("+", () => viewport.zoomAtCursor(2), { "aria-label": "Zoom in" }),
                button("Fit", () => viewport.fit()),
            ),
            landmarks
                .slice(0, 2)
                .map((element, index) =>
                    button(["Go to the first error", "Go to the worst"][index], () =>
                        this.reveal(data.pointOf(element)),
                    ),
                ),
            data.output.mismatches + unwritten > 0 &&
                group(
                    "Errors",
                    button("Previous error", () => viewport.toFault(-1)),
                    button("Next error", () => viewport.toFault(1)),
                ),
            this.choices.length > 1 && this.lanes,
            slices,
        );
    }

    /** @param {number} index */
    showChoice(index) {
        /** @type {HTMLSelectElement} */ (this.lanes.lastElementChild).selectedIndex = index;
        this.viewport.components = this.choices[index].components;
        this.viewport.onChange();
    }

    /**
     * Changes the lane if the one that is most wrong at this cell is not in sight.
     * @param {Point} point
     */
    async showFaultyLane(point) {
        const block = await this.data.bestBlockAt(point);
        const worst = block.worstComponent(block.sampleAt(point));
        if (worst !== undefined && !this.viewport.components.includes(worst)) {
            this.showChoice(this.choices.findIndex(({ components }) => components.includes(worst)));
        }
    }

    /** @param {Point} point */
    async select(point) {
        await this.showFaultyLane(point);
        this.viewport.centreOn(point);
        this.viewport.onPick();
    }

    /**
     * Zooms in until the values around a cell can be read.
     * @param {Point} point
     */
    async reveal(point) {
        const block = await this.data.bestBlockAt(point);
        const labels = this.choices.flatMap(({ components }) =>
            components.flatMap((component) => Object.values(block.labels(block.sampleAt(point), component))),
        );
        this.viewport.makeRoomFor(Math.max(...labels.map(({ length }) => length)));
        await this.select(point);
    }

    subscriptsAtCursor() {
        const { cursor, components } = this.viewport;
        const block = this.data.blockAt(cursor);
        const component = components.length > 1 ? block.worstComponent(block.sampleAt(cursor)) : components[0];
        return this.data.subscriptsOf(cursor, component);
    }

    queueRedraw() {
        if (!this.isQueued) {
            this.isQueued = true;
            requestAnimationFrame(() => this.redraw());
        }
    }

    redraw() {
        const { data, viewport } = this;
        this.isQueued = false;
        if (!this.element.isConnected) {
            return;
        }
        this.viewer.draw();
        this.updateSlices();
        fill(this.readout, readoutOf(data, viewport.hover ?? viewport.cursor));
        const subscripts = this.subscriptsAtCursor();
        if (subscripts.join() !== this.selected) {
            this.selected = subscripts.join();
            fill(this.why, whyOf(this.run, data.output, subscripts));
        }
    }
}
