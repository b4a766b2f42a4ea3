/** @typedef {import("block.js").Block} Block */
/** @typedef {import("output_data.js").OutputData} OutputData */

/**
 * Visits the cells of a block, between two corners, that are wrong or unwritten.
 * @param {Block} block
 * @param {Point} first
 * @param {Point} last
 * @param {(point: Point, sample: number) => void} visit
 */
function forFaults(block, first, last, visit) {
    const { origin, size, step } = block.patch;
    const from = first.map((at, axis) => Math.max(0, Math.floor((at - origin[axis]) / step[axis])));
    const to = last.map((at, axis) => Math.min(size[axis] - 1, Math.floor((at - origin[axis]) / step[axis])));
    for (let slice = from[0]; slice <= to[0]; ++slice) {
        for (let row = from[1]; row <= to[1]; ++row) {
            for (let column = from[2]; column <= to[2]; ++column) {
                const sample = (slice * size[1] + row) * size[2] + column;
                if (block.isFaulty(sample)) {
                    visit(
                        [origin[0] + slice * step[0], origin[1] + row * step[1], origin[2] + column * step[2]],
                        sample,
                    );
                }
            }
        }
    }
}

/**
 * The overview tells this without a tile being unpacked.
 * @param {OutputData} data
 * @param {Point} first
 * @param {Point} last
 */
function mayHaveFaults(data, first, last) {
    let found = false;
    forFaults(data.overview, first, last, () => (found = true));
    return found;
}

/**
 * @param {Patch} patch
 * @returns {[Point, Point]}
 */
function cornersOf({ origin, size }) {
    return [origin, /** @type {Point} */ (origin.map((at, axis) => at + size[axis] - 1))];
}

/**
 * The nearest cell of the same slice that is faulty in one of the components, or else the cell itself.
 * @param {OutputData} data
 * @param {Point} point
 * @param {number} reach In cells.
 * @param {number[]} components
 */
export async function faultNear(data, point, reach, components) {
    const [slice, row, column] = point;
    /** @type {[Point, Point]} */
    const box = [
        [slice, row - reach, column - reach],
        [slice, row + reach, column + reach],
    ];
    let [nearest, least] = [point, reach + 1];
    for (const patch of reach > 0 && mayHaveFaults(data, ...box) ? data.exactPatchesIn(...box) : []) {
        const block = await data.blockOf(patch);
        block &&
            forFaults(block, ...box, (fault, sample) => {
                const distance = Math.hypot(fault[1] - row, fault[2] - column);
                if (distance < least && components.some((component) => block.state(sample, component))) {
                    [nearest, least] = [fault, distance];
                }
            });
    }
    return nearest;
}

/**
 * The next faulty cell in the order of the elements, of those that the report holds. After the last comes the first.
 * @param {OutputData} data
 * @param {Point} point
 * @param {1 | -1} direction
 */
export async function faultAfter(data, point, direction) {
    const total = data.elementAt([data.extent[0], 0, 0]);
    const wayTo = (/** @type {Point} */ other) =>
        (direction * (data.elementAt(other) - data.elementAt(point)) + total - 1) % total;
    const leastWayTo = (/** @type {Patch} */ patch) => {
        const [first, last] = cornersOf(patch);
        const isAround =
            data.elementAt(first) <= data.elementAt(point) && data.elementAt(point) <= data.elementAt(last);
        return isAround ? 0 : Math.min(wayTo(first), wayTo(last));
    };
    let [next, least] = [point, Infinity];
    for (const patch of data
        .exactPatchesIn([0, 0, 0], data.extent)
        .sort((one, other) => leastWayTo(one) - leastWayTo(other))) {
        const block =
            leastWayTo(patch) < least && mayHaveFaults(data, ...cornersOf(patch)) && (await data.blockOf(patch));
        block &&
            forFaults(block, ...cornersOf(patch), (fault) => {
                if (wayTo(fault) < least) {
                    [next, least] = [fault, wayTo(fault)];
                }
            });
    }
    return next;
}
