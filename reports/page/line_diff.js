/** @typedef {{before: number, after: number}} DiffRow Line indices; -1 on the side that lacks the line. */

// Beyond this the middle is shown as replaced whole, which is still a true diff.
const largestTable = 16e6;

/**
 * Aligns two texts by their longest common subsequence of lines.
 * @param {string[]} before
 * @param {string[]} after
 */
export function diffLines(before, after) {
    let start = 0;
    while (start < before.length && before[start] === after[start]) {
        ++start;
    }
    let [height, width] = [before.length - start, after.length - start];
    while (height > 0 && width > 0 && before[start + height - 1] === after[start + width - 1]) {
        --height;
        --width;
    }
    const isAffordable = height * width <= largestTable;
    const common = new Uint16Array(isAffordable ? (height + 1) * (width + 1) : 0);
    const at = (/** @type {number} */ row, /** @type {number} */ column) => common[row * (width + 1) + column] ?? 0;
    for (let row = height - 1; isAffordable && row >= 0; --row) {
        for (let column = width - 1; column >= 0; --column) {
            common[row * (width + 1) + column] =
                before[start + row] === after[start + column]
                    ? at(row + 1, column + 1) + 1
                    : Math.max(at(row + 1, column), at(row, column + 1));
        }
    }
    /** @type {DiffRow[]} */
    const rows = [];
    for (let old = 0, next = 0; old < before.length || next < after.length;) {
        const [row, column] = [old - start, next - start];
        const isShared =
            row < 0 ||
            (row >= height && column >= width) ||
            (row < height && column < width && before[old] === after[next]);
        if (isShared) {
            rows.push({ before: old++, after: next++ });
        } else if (row < height && (column >= width || at(row + 1, column) >= at(row, column + 1))) {
            rows.push({ before: old++, after: -1 });
        } else {
            rows.push({ before: -1, after: next++ });
        }
    }
    return rows;
}
