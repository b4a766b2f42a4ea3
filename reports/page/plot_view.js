import { unwrittenBit, wrongBit } from "block.js";
import { fill, h, svg } from "dom.js";
import { briefApart, grouped } from "format.js";
import { steerWith } from "gestures.js";

/** @typedef {import("colouring.js").Layer} Layer */
/** @typedef {{x: number, state: number, spans: Record<Layer, [number, number]>}} Column The values at one pixel. */

const band = { values: [12, 200], marks: [208, 218], difference: [244, 324], axis: 344 };
/** @type {Layer[]} */
const layers = ["expected", "actual", "difference"];

/**
 * A one-dimensional output as lines over its index. Where a pixel has many elements, it shows their whole range.
 * @implements {Viewer}
 */
export class PlotView {
    /**
     * @param {import("output_data.js").OutputData} data
     * @param {import("viewport.js").Viewport} viewport
     */
    constructor(data, viewport) {
        this.data = data;
        this.viewport = viewport;
        const label = `Plot of ${data.output.name}; arrow keys move, plus and minus zoom`;
        this.surface = h("div", { class: "plot", role: "application", "aria-label": label });
        /** @type {(style: string, name: string) => HTMLElement} */
        const key = (style, name) => h("span", { class: "key" }, h("i", { class: style }), name);
        this.element = h(
            "div",
            {},
            this.surface,
            h(
                "div",
                { class: "legend" },
                data.hasExpected && key("line-expected", "expected"),
                key("line-actual", "actual"),
                data.output.mismatches > 0 && key("mark-wrong", "wrong"),
                data.output.excerpt.unwritten > 0 && key("mark-unwritten", "never written"),
            ),
        );
        steerWith(this.surface, viewport);
    }

    columns() {
        const { data, viewport } = this;
        const {
            corner,
            scale,
            components: [component],
        } = viewport;
        const [first, last] = viewport.visibleCells();
        const tiles = last[2] - first[2] <= 2 ** 18 ? data.blocksIn(first, last) : [];
        /** @type {Column[]} */
        const columns = [];
        for (let cell = first[2]; cell <= last[2];) {
            const block =
                tiles.find(({ patch }) => patch.origin[2] <= cell && cell < patch.origin[2] + patch.size[2]) ??
                data.overview;
            const sample = block.sampleAt([first[0], 0, cell]);
            const x = Math.floor((cell + 0.5 - corner.x) * scale) + 0.5;
            if (columns[columns.length - 1]?.x !== x) {
                const none = () => /** @type {[number, number]} */ ([Infinity, -Infinity]);
                columns.push({ x, state: 0, spans: { expected: none(), actual: none(), difference: none() } });
            }
            const column = columns[columns.length - 1];
            const state = block.state(sample, component);
            column.state |= state;
            for (const layer of state & unwrittenBit ? layers.slice(0, 1) : layers) {
                const value =
                    layer === "difference"
                        ? block.difference(sample, component)
                        : block.number(layer, sample, component);
                if (Number.isFinite(value)) {
                    column.spans[layer] = [
                        Math.min(column.spans[layer][0], value),
                        Math.max(column.spans[layer][1], value),
                    ];
                }
            }
            cell += block.patch.step[2] - (cell % block.patch.step[2]);
        }
        return columns;
    }

    /**
     * @param {Column[]} columns
     * @param {Layer[]} shown
     * @param {number[]} rows The top and bottom pixel.
     */
    chart(columns, shown, [top, bottom]) {
        const values = columns.flatMap(({ spans }) => shown.flatMap((layer) => spans[layer])).filter(Number.isFinite);
        const anchor = shown[0] === "difference" || values.length === 0 ? [0] : [];
        const [low, high] = [Math.min(...values, ...anchor), Math.max(...values, ...anchor)];
        const yOf = (/** @type {number} */ value) =>
            (bottom - (bottom - top) * (high > low ? (value - low) / (high - low) : 0.5)).toFixed(1);
        const ticks = [...new Set([low, high, ...(low < -high / 5 && high > -low / 5 ? [0] : [])])];
        const labels = briefApart(ticks);
        const lines = shown.map((layer) => {
            const steps = columns.map(
                (
                    {
                        x,
                        spans: {
                            [layer]: [from, to],
                        },
                    },
                    index,
                ) => {
                    const joins = index > 0 && Number.isFinite(columns[index - 1].spans[layer][0]);
                    return from <= to ? `${joins ? "L" : "M"}${x} ${yOf(from)}V${yOf(to)}` : "";
                },
            );
            const dots = this.viewport.scale >= 8 && steps.join("").replace(/L/g, "M");
            return svg(
                "g",
                { class: layer },
                svg("path", { d: steps.join("") }),
                dots && svg("path", { class: "dots", d: dots }),
            );
        });
        return [
            ...ticks.flatMap((value, index) => [
                svg("path", { class: "rule", d: `M0 ${yOf(value)}H${this.viewport.size.width}` }),
                svg("text", { x: -8, y: yOf(value), "text-anchor": "end" }, labels[index]),
            ]),
            ...lines,
        ];
    }

    /** @param {Column[]} columns */
    marks(columns) {
        const width = Math.max(3, this.viewport.scale - 2);
        const [top, bottom] = band.marks;
        return columns
            .filter(({ state }) => state & (wrongBit | unwrittenBit))
            .map(({ x, state }) =>
                svg("rect", {
                    class: state & unwrittenBit ? "unwritten" : "wrong",
                    x: x - width / 2,
                    width,
                    y: top,
                    height: (state & unwrittenBit ? 0.4 : 1) * (bottom - top),
                }),
            );
    }

    indexAxis() {
        const { corner, scale } = this.viewport;
        const [[, , first], [, , last]] = this.viewport.visibleCells();
        const power = 10 ** Math.max(0, Math.floor(Math.log10(90 / scale)));
        const step = power * ([1, 2, 5].find((digit) => digit * power * scale >= 90) ?? 10);
        const labels = [];
        for (let cell = Math.ceil(first / step) * step; cell <= last; cell += step) {
            labels.push(
                svg(
                    "text",
                    { x: (cell + 0.5 - corner.x) * scale, y: band.axis, "text-anchor": "middle" },
                    grouped(cell),
                ),
            );
        }
        return labels;
    }

    draw() {
        const { viewport, data } = this;
        viewport.size = { width: this.surface.clientWidth, height: band.axis + 10 };
        const columns = this.columns();
        const cursorX = (viewport.cursor[2] + 0.5 - viewport.corner.x) * viewport.scale;
        const top = band.values[0];
        fill(
            this.surface,
            svg(
                "svg",
                viewport.size,
                cursorX >= 0 &&
                    cursorX <= viewport.size.width &&
                    svg("path", { class: "cursor", d: `M${cursorX} 0V${band.difference[1]}` }),
                data.hasExpected
                    ? [
                          ...this.chart(columns, ["expected", "actual"], band.values),
                          svg("text", { x: 0, y: band.difference[0] - 12 }, "actual − expected"),
                          ...this.chart(columns, ["difference"], band.difference),
                      ]
                    : this.chart(columns, ["actual"], [top, band.difference[1]]),
                this.marks(columns),
                this.indexAxis(),
            ),
        );
    }
}
