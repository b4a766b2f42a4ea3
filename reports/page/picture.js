import { unwrittenBit, wrongBit } from "block.js";
import { h } from "dom.js";

/** @typedef {import("block.js").Block} Block */
/** @typedef {import("colouring.js").Colouring} Colouring */
/** @typedef {{key: string, image: HTMLCanvasElement, faults: number[]}} Bitmap */

const smallestCellWithText = 44;

/** @param {HTMLCanvasElement} canvas */
function penOf(canvas) {
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** The same stripes as the legend's. */
function stripeTile() {
    const tile = h("canvas", { width: 8, height: 8 });
    const pen = penOf(tile);
    pen.fillStyle = "#4a2a63";
    pen.fillRect(0, 0, 8, 8);
    pen.fillStyle = "#b583dd";
    for (let x = 0; x < 8; ++x) {
        pen.fillRect(x, 7 - x, 1, 1);
        pen.fillRect(x, (8 - x) % 8, 1, 1);
    }
    return tile;
}

/** One canvas that shows a layer of an output. What was never written is left clear, so that stripes show through. */
export class Picture {
    /**
     * @param {import("output_data.js").OutputData} data
     * @param {import("viewport.js").Viewport} viewport
     */
    constructor(data, viewport) {
        this.data = data;
        this.viewport = viewport;
        this.canvas = h("canvas");
        this.pen = penOf(this.canvas);
        this.stripes = /** @type {CanvasPattern} */ (this.pen.createPattern(stripeTile(), "repeat"));
        /** @type {Map<Block, Bitmap>} */
        this.bitmaps = new Map();
    }

    /** @param {Colouring} colouring */
    draw(colouring) {
        const { viewport, data, canvas } = this;
        canvas.width = Math.round(viewport.size.width * devicePixelRatio);
        canvas.height = Math.round(viewport.size.height * devicePixelRatio);
        this.pen.scale(devicePixelRatio, devicePixelRatio);
        const overviewSuffices = viewport.scale < 0.5 && viewport.scale * data.overview.patch.step[2] < 4;
        for (const block of [data.overview, ...(overviewSuffices ? [] : data.blocksIn(...viewport.visibleCells()))]) {
            this.drawBlock(block, colouring);
        }
        if (viewport.scale >= smallestCellWithText) {
            this.drawValues(colouring);
        }
        viewport.hover && this.drawFrame(viewport.hover, 1);
        this.drawFrame(viewport.cursor, 2);
    }

    /**
     * @param {number} row
     * @param {number} column
     */
    pixelOf(row, column) {
        const { corner, scale } = this.viewport;
        return [Math.round((column - corner.x) * scale), Math.round((row - corner.y) * scale)];
    }

    /**
     * @param {Block} block
     * @param {Colouring} colouring
     */
    bitmapOf(block, colouring) {
        const {
            origin,
            size: [, height, width],
        } = block.patch;
        const first = block.sampleAt([this.viewport.cursor[0], origin[1], origin[2]]);
        const key = `${colouring.key} ${first}`;
        const known = this.bitmaps.get(block);
        if (known?.key === key) {
            return known;
        }
        const pixels = new ImageData(width, height);
        /** @type {Bitmap} */
        const bitmap = { key, image: h("canvas", { width, height }), faults: [] };
        for (let at = 0; at < width * height; ++at) {
            const colour = colouring.colourOf(block, first + at);
            if (colour) {
                [pixels.data[4 * at], pixels.data[4 * at + 1], pixels.data[4 * at + 2]] = colour;
                pixels.data[4 * at + 3] = 255;
            }
            if (colouring.layer === "difference" && colouring.stateOf(block, first + at)) {
                bitmap.faults.push(first + at);
            }
        }
        penOf(bitmap.image).putImageData(pixels, 0, 0);
        this.bitmaps.set(block, bitmap);
        return bitmap;
    }

    /**
     * @param {Block} block
     * @param {Colouring} colouring
     */
    drawBlock(block, colouring) {
        const {
            pen,
            viewport: { scale, extent },
        } = this;
        const { origin, size, step } = block.patch;
        const { image, faults } = this.bitmapOf(block, colouring);
        const [rows, columns] = [1, 2].map((axis) => Math.min(size[axis] * step[axis], extent[axis] - origin[axis]));
        const [left, top] = this.pixelOf(origin[1], origin[2]);
        const [right, bottom] = this.pixelOf(origin[1] + rows, origin[2] + columns);
        pen.fillStyle = this.stripes;
        pen.fillRect(left, top, right - left, bottom - top);
        pen.imageSmoothingEnabled = scale * step[2] < 1;
        pen.drawImage(image, 0, 0, columns / step[2], rows / step[1], left, top, right - left, bottom - top);
        // A few faults among many elements would be too small to see.
        const dot = 4;
        if (scale * step[2] < dot && faults.length < (image.width * image.height) / 20) {
            for (const sample of faults) {
                const [row, column] = [Math.floor(sample / size[2]) % size[1], sample % size[2]];
                const [x, y] = this.pixelOf(origin[1] + (row + 0.5) * step[1], origin[2] + (column + 0.5) * step[2]);
                pen.fillStyle = `rgb(${colouring.colourOf(block, sample) ?? [181, 131, 221]})`;
                pen.fillRect(x - dot / 2, y - dot / 2, dot, dot);
            }
        }
    }

    /** @param {Colouring} colouring */
    drawValues(colouring) {
        const { pen, viewport } = this;
        const [[slice, firstRow, firstColumn], [, lastRow, lastColumn]] = viewport.visibleCells();
        pen.textAlign = "center";
        pen.textBaseline = "middle";
        for (let row = firstRow; row <= lastRow; ++row) {
            for (let column = firstColumn; column <= lastColumn; ++column) {
                this.drawValue([slice, row, column], colouring);
            }
        }
    }

    /**
     * @param {Point} point
     * @param {Colouring} colouring
     */
    drawValue(point, colouring) {
        const {
            pen,
            viewport: { scale },
        } = this;
        const { layer, components } = colouring;
        const block = this.data.blockAt(point);
        const sample = block.sampleAt(point);
        const state = colouring.stateOf(block, sample);
        const [x, y] = this.pixelOf(point[1], point[2]);
        const [red, green, blue] = colouring.colourOf(block, sample) ?? [0, 0, 0];
        const textOf = (/** @type {number} */ component) => block.labels(sample, component)[layer];
        const remark = block.isExact ? (state & unwrittenBit ? "unwritten" : "") : "left out";
        const lines = remark ? [remark] : components.map(textOf);
        pen.strokeStyle = "#8886";
        pen.strokeRect(x + 0.5, y + 0.5, scale, scale);
        pen.fillStyle = 0.3 * red + 0.6 * green + 0.1 * blue > 125 ? "#000" : "#fff";
        const widest = Math.max(...lines.map(({ length }) => length));
        pen.font = `${Math.max(9, Math.min(14, scale / 4.5, (1.8 * (scale - 6)) / widest))}px system-ui, sans-serif`;
        lines.forEach((line, index) =>
            pen.fillText(line, x + scale / 2, y + (scale * (index + 1)) / (lines.length + 1), scale - 6),
        );
        if (layer === "actual" && state === wrongBit && block.isExact) {
            pen.fillText("✕", x + 9, y + 10);
        }
    }

    /**
     * @param {Point} point
     * @param {number} thickness
     */
    drawFrame(point, thickness) {
        const {
            pen,
            viewport: { scale },
        } = this;
        const [x, y] = this.pixelOf(point[1] + 0.5, point[2] + 0.5);
        const side = Math.max(scale, 9);
        for (const [colour, width] of /** @type {const} */ ([
            ["#000", thickness + 2],
            ["#fff", thickness],
        ])) {
            pen.strokeStyle = colour;
            pen.lineWidth = width;
            pen.strokeRect(x - side / 2, y - side / 2, side, side);
        }
    }
}
