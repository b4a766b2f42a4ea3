import { Block, CellType, unwrittenBit } from "block.js";
import { subscripts } from "format.js";

/** @typedef {{low: number, high: number}} Range */

/** An output's overview, and its tiles, which are unpacked when they are first looked at. */
export class OutputData {
    /** @param {Output} output */
    static async open(output) {
        return new OutputData(output, await Block.unpack(output.excerpt.patches[0], new CellType(output)));
    }

    /**
     * @param {Output} output
     * @param {Block} overview
     */
    constructor(output, overview) {
        this.output = output;
        this.overview = overview;
        this.type = overview.type;
        this.extent = output.excerpt.extent;
        this.hasExpected = output.excerpt.has_expected;
        this.tiles = output.excerpt.patches.slice(1);
        /** @type {Map<Patch, Promise<Block | null>>} */
        this.requested = new Map([[overview.patch, Promise.resolve(overview)]]);
        /** @type {Map<Patch, Block>} */
        this.unpacked = new Map();
        this.onTile = () => {};
        this.ranges = { expected: this.rangeOf("expected"), actual: this.rangeOf("actual") };
        this.largestError = this.rangeOf("difference").high;
    }

    /**
     * Of the finite values in the overview.
     * @param {import("block.js").Side | "difference"} side
     * @returns {Range}
     */
    rangeOf(side) {
        const block = this.overview;
        let [low, high] = [Infinity, -Infinity];
        for (let sample = 0; sample < block.samples; ++sample) {
            for (let component = 0; component < this.type.components; ++component) {
                const value =
                    side === "difference"
                        ? Math.abs(block.difference(sample, component))
                        : block.number(side, sample, component);
                const exists =
                    (side === "expected" && this.hasExpected) || !(block.state(sample, component) & unwrittenBit);
                if (exists && Number.isFinite(value)) {
                    low = Math.min(low, value);
                    high = Math.max(high, value);
                }
            }
        }
        return low > high ? { low: 0, high: 0 } : { low, high };
    }

    /**
     * @param {Point} first
     * @param {Point} last
     */
    tilesIn(first, last) {
        return this.tiles.filter(({ origin, size }) =>
            origin.every((start, axis) => start <= last[axis] && first[axis] < start + size[axis]),
        );
    }

    /**
     * Those tiles of a box that are ready. `onTile` is called as each of the others gets so.
     * @param {Point} first
     * @param {Point} last
     */
    blocksIn(first, last) {
        return this.tilesIn(first, last).flatMap((patch) => {
            this.blockOf(patch);
            return this.unpacked.get(patch) ?? [];
        });
    }

    /**
     * Null for a damaged tile, which then counts as left out.
     * @param {Patch} patch
     */
    blockOf(patch) {
        const unpack = async () => {
            const block = await Block.unpack(patch, this.type).catch(() => null);
            block ? this.unpacked.set(patch, block) : this.tiles.splice(this.tiles.indexOf(patch), 1);
            this.onTile();
            return block;
        };
        const request = this.requested.get(patch) ?? unpack();
        this.requested.set(patch, request);
        return request;
    }

    /**
     * The patches in a box that hold each cell's own values.
     * @param {Point} first
     * @param {Point} last
     */
    exactPatchesIn(first, last) {
        return this.overview.isExact ? [this.overview.patch] : this.tilesIn(first, last);
    }

    /** @param {Point} point */
    async bestBlockAt(point) {
        await Promise.all(this.tilesIn(point, point).map((patch) => this.blockOf(patch)));
        return this.blockAt(point);
    }

    /**
     * The most detailed block that is ready there.
     * @param {Point} point
     */
    blockAt(point) {
        return this.blocksIn(point, point)[0] ?? this.overview;
    }

    /** The share of the cells whose own values the report holds. */
    shareKept() {
        const volume = (/** @type {Point} */ size) => size[0] * size[1] * size[2];
        const kept = this.tiles.reduce((sum, { size }) => sum + volume(size), 0);
        return this.overview.isExact ? 1 : kept / volume(this.extent);
    }

    /**
     * @param {number} element Flat.
     * @returns {Point}
     */
    pointOf(element) {
        const [, height, width] = this.extent;
        const cell = Math.floor(element / this.type.channels);
        return [Math.floor(cell / width / height), Math.floor(cell / width) % height, cell % width];
    }

    /** @param {Point} point */
    elementAt([slice, row, column]) {
        return ((slice * this.extent[1] + row) * this.extent[2] + column) * this.type.channels;
    }

    /**
     * Of the element that holds this component of a cell.
     * @param {Point} point
     */
    subscriptsOf(point, component = 0) {
        return subscripts(this.elementAt(point) + Math.floor(component / this.type.lanes), this.output.shape);
    }

    /**
     * The flat index for subscripts such as "3,118", if the output has that element.
     * @param {string} text
     */
    elementNamed(text) {
        const { shape } = this.output;
        const indices = text.split(",").map(Number);
        const fits =
            indices.length === shape.length &&
            indices.every((at, axis) => Number.isInteger(at) && at >= 0 && at < shape[axis]);
        return fits ? indices.reduce((flat, at, axis) => flat * shape[axis] + at, 0) : undefined;
    }
}
