import { Colouring, palette } from "colouring.js";
import { Divider } from "divider.js";
import { choice, fill, h } from "dom.js";
import { briefApart, clamp } from "format.js";
import { steerWith } from "gestures.js";
import { Picture } from "picture.js";

/** @typedef {import("colouring.js").Layer} Layer */

/** @type {Record<string, Layer[]>} */
const modes = {
    "Side by side": ["expected", "actual", "difference"],
    Slider: ["expected", "actual"],
    Expected: ["expected"],
    Actual: ["actual"],
    Difference: ["difference"],
};
const layerNames = { expected: "Expected", actual: "Actual", difference: "Difference" };

/**
 * @param {string} label
 * @param {number[] | null} colour Null for stripes.
 */
function swatch(label, colour) {
    return h(
        "span",
        { class: "key" },
        h("i", colour ? { style: `background: rgb(${colour})` } : { class: "stripes" }),
        label,
    );
}

/**
 * Expected, actual and difference as pictures, one slice at a time.
 * @implements {Viewer}
 */
export class ImageView {
    /**
     * @param {import("output_data.js").OutputData} data
     * @param {import("viewport.js").Viewport} viewport
     */
    constructor(data, viewport) {
        this.data = data;
        this.viewport = viewport;
        const { expected, actual } = data.ranges;
        const overlap = Math.min(expected.high, actual.high) - Math.max(expected.low, actual.low);
        // On the expected scale such an output would be one flat colour.
        this.hasOwnScale = actual.high > actual.low && overlap < (expected.high - expected.low) / 100;
        this.mode = data.hasExpected ? "Side by side" : "Actual";
        /** @type {{layer: Layer, picture: Picture, legend: HTMLElement}[]} */
        this.panes = [];
        /** @type {Divider | null} */
        this.divider = null;
        this.stage = h("div", { class: "stage" });
        this.element = h("div", {}, data.hasExpected && this.controls(), this.stage);
        this.arrange();
    }

    controls() {
        const names = Object.keys(modes);
        const ownScale = h("input", { type: "checkbox", autocomplete: "off", checked: this.hasOwnScale });
        ownScale.addEventListener("change", () => {
            this.hasOwnScale = ownScale.checked;
            this.viewport.onChange();
        });
        return h(
            "div",
            { class: "toolbar" },
            choice("View", names, 0, (index) => {
                this.mode = names[index];
                this.arrange();
                this.viewport.onChange();
            }),
            h("label", {}, ownScale, "Stretch the actual values from black to white"),
        );
    }

    /**
     * @param {string} name
     * @param {HTMLCanvasElement[]} canvases
     */
    surfaceOf(name, canvases) {
        const label = `${name} ${this.data.output.name}; arrow keys move, plus and minus zoom`;
        const surface = h("div", { class: "surface", role: "application", "aria-label": label }, canvases);
        steerWith(surface, this.viewport);
        return surface;
    }

    arrange() {
        this.panes = modes[this.mode].map((layer) => ({
            layer,
            picture: new Picture(this.data, this.viewport),
            legend: h("div", { class: "legend" }),
        }));
        this.divider = null;
        if (this.mode === "Slider") {
            fill(this.stage, this.slider());
            return;
        }
        fill(
            this.stage,
            this.panes.map(({ layer, picture, legend }) =>
                h(
                    "figure",
                    {},
                    h("figcaption", {}, layerNames[layer]),
                    this.surfaceOf(layerNames[layer], [picture.canvas]),
                    legend,
                ),
            ),
        );
    }

    slider() {
        const surface = this.surfaceOf(
            "Expected and actual",
            this.panes.map(({ picture }) => picture.canvas),
        );
        this.divider = new Divider(surface, this.viewport);
        return h(
            "figure",
            {},
            h("figcaption", { class: "ends" }, h("span", {}, "◀ Expected"), h("span", {}, "Actual ▶")),
            this.divider.handle,
            surface,
            h(
                "div",
                { class: "ends" },
                this.panes.map(({ legend }) => legend),
            ),
        );
    }

    /** @param {Layer} layer */
    rangeOf(layer) {
        const { ranges, largestError } = this.data;
        if (layer === "difference") {
            return { low: 0, high: largestError };
        }
        const range = ranges[layer === "actual" && this.hasOwnScale ? "actual" : "expected"];
        return range.high > range.low ? range : { low: Math.min(0, range.low), high: Math.max(0, range.high) || 1 };
    }

    /** @param {Layer} layer */
    legendOf(layer) {
        const { excerpt } = this.data.output;
        const { low, high } = this.rangeOf(layer);
        const faults =
            layer === "expected"
                ? []
                : [
                      excerpt.unwritten > 0 && swatch("never written", null),
                      excerpt.non_finite_errors > 0 && swatch("NaN or infinite", palette.notFinite),
                  ];
        if (layer === "difference") {
            return [
                swatch("right", palette.same),
                swatch("too high", palette.high),
                swatch("too low", palette.low),
                ...faults,
            ];
        }
        const [black, white] = briefApart([low, high]);
        return [h("span", { class: "key" }, black, h("i", { class: "ramp" }), white), ...faults];
    }

    draw() {
        const { viewport, stage } = this;
        const surface = /** @type {HTMLElement} */ (stage.querySelector(".surface"));
        const width = surface.clientWidth;
        const height = Math.round(clamp((width * viewport.extent[1]) / viewport.extent[2], 220, 0.7 * innerHeight));
        stage.style.setProperty("--height", `${height}px`);
        viewport.size = { width, height };
        this.divider?.place();
        for (const { layer, picture, legend } of this.panes) {
            picture.draw(new Colouring(layer, viewport.components, this.rangeOf(layer)));
            fill(legend, this.legendOf(layer));
        }
    }
}
