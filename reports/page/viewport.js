import { clamp } from "format.js";

/** @typedef {{width: number, height: number}} Size In CSS pixels. */

const largestCell = 240;
const readableCell = 72;
/** In pixels. Smaller cells cannot be hit, so the pointer takes a fault that is this near. */
const smallestTarget = 5;
const snapReach = 8;

/** What part of an output is looked at. The pictures of one output share it, and so move together. */
export class Viewport {
    /**
     * @param {Point} extent
     * @param {number[]} components
     */
    constructor(extent, components) {
        this.extent = extent;
        /** One, or three that are shown as red, green and blue. */
        this.components = components;
        /** @type {Point} The cell that was clicked or stepped to. */
        this.cursor = [0, 0, 0];
        /** @type {Point | null} The cell under the pointer. */
        this.hover = null;
        this.hoverCount = 0;
        /** @type {Size} */
        this.size = { width: 1, height: 1 };
        this.centre = { x: extent[2] / 2, y: extent[1] / 2 };
        /** Pixels per cell that were asked for. Less than fits everything means just that. */
        this.wanted = 0;
        this.onChange = () => {};
        /** The reader has put the cursor somewhere. */
        this.onPick = () => {};
        /** @type {(point: Point, reach: number) => Promise<Point>} The fault near a cell, or else that cell. */
        this.snap = async (point) => point;
        /** @type {(direction: 1 | -1) => void} */
        this.toFault = () => {};
    }

    get isPlot() {
        return this.extent[1] === 1;
    }

    /** Pixels per cell. */
    get scale() {
        const across = this.size.width / this.extent[2];
        return Math.max(this.wanted, this.isPlot ? across : Math.min(across, this.size.height / this.extent[1]));
    }

    /** The top left corner, in cells. What is smaller than the view is centred in it. */
    get corner() {
        /** @type {(centre: number, pixels: number, cells: number) => number} */
        const start = (centre, pixels, cells) => {
            const span = pixels / this.scale;
            return span >= cells ? (cells - span) / 2 : clamp(centre - span / 2, 0, cells - span);
        };
        return {
            x: start(this.centre.x, this.size.width, this.extent[2]),
            y: start(this.centre.y, this.size.height, this.extent[1]),
        };
    }

    /**
     * The cell nearest to a pixel.
     * @param {number} x
     * @param {number} y
     * @returns {Point}
     */
    cellAt(x, y) {
        const { corner, scale, extent } = this;
        return [
            this.cursor[0],
            clamp(Math.floor(corner.y + y / scale), 0, extent[1] - 1),
            clamp(Math.floor(corner.x + x / scale), 0, extent[2] - 1),
        ];
    }

    /**
     * The cell that someone means who points at a pixel.
     * @param {number} x
     * @param {number} y
     */
    targetAt(x, y) {
        return this.snap(this.cellAt(x, y), this.scale < smallestTarget ? Math.ceil(snapReach / this.scale) : 0);
    }

    /** @param {[number, number] | null} pixel */
    async hoverAt(pixel) {
        const count = ++this.hoverCount;
        const target = pixel && (await this.targetAt(...pixel));
        if (count === this.hoverCount) {
            this.hover = target;
            this.onChange();
        }
    }

    /** @param {[number, number]} pixel */
    async pick(pixel) {
        this.pointAt(await this.targetAt(...pixel));
        this.onPick();
    }

    /** @returns {[Point, Point]} */
    visibleCells() {
        return [this.cellAt(0, 0), this.cellAt(this.size.width - 0.01, this.size.height - 0.01)];
    }

    /**
     * Keeps the place under the pixel where it is.
     * @param {number} factor
     */
    zoomBy(factor, x = this.size.width / 2, y = this.size.height / 2) {
        const { corner, scale } = this;
        this.wanted = Math.min(scale * factor, largestCell);
        this.centre = {
            x: corner.x + x / scale + (this.size.width / 2 - x) / this.scale,
            y: corner.y + y / scale + (this.size.height / 2 - y) / this.scale,
        };
        this.onChange();
    }

    /** @param {number} factor */
    zoomAtCursor(factor) {
        this.wanted = Math.min(this.scale * factor, largestCell);
        this.centreOn(this.cursor);
    }

    fit() {
        this.wanted = 0;
        this.onChange();
    }

    /**
     * @param {number} right In pixels.
     * @param {number} down
     */
    panBy(right, down) {
        this.zoomBy(1);
        this.centre = { x: this.centre.x - right / this.scale, y: this.centre.y - down / this.scale };
    }

    /** @param {Point} point */
    pointAt(point) {
        this.cursor = point;
        this.hoverAt(null);
    }

    /** @param {Point} point */
    centreOn(point) {
        this.centre = { x: point[2] + 0.5, y: point[1] + 0.5 };
        this.pointAt(point);
    }

    /** @param {Point} steps */
    moveCursor(steps) {
        const point = /** @type {Point} */ (
            this.cursor.map((at, axis) => clamp(at + steps[axis], 0, this.extent[axis] - 1))
        );
        const [first, last] = this.visibleCells();
        if ([1, 2].some((axis) => steps[axis] !== 0 && (point[axis] <= first[axis] || point[axis] >= last[axis]))) {
            this.centreOn(point);
        } else {
            this.pointAt(point);
        }
        this.onPick();
    }

    /**
     * Makes cells wide enough for a value.
     * @param {number} characters
     */
    makeRoomFor(characters) {
        this.wanted = this.isPlot ? readableCell / 4 : clamp(8 * characters + 12, readableCell, largestCell);
    }
}
