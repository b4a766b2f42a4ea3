/** @param {number | bigint} value */
export function grouped(value) {
    return value.toLocaleString("en-US");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
    return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Rounding never turns a few into none, or nearly all into all.
 * @param {number} share
 */
export function percent(share) {
    if (share > 0 && share < 0.001) {
        return "under 0.1%";
    }
    return share >= 1
        ? "100%"
        : `${Math.min(100 * share, 99.9)
              .toFixed(1)
              .replace(/\.0$/, "")}%`;
}

/**
 * For axes and legends, where a few digits do.
 * @param {number} value
 */
export function brief(value, digits = 4) {
    if (Number.isInteger(value) && Math.abs(value) < 1e7) {
        return grouped(value + 0);
    }
    const rounded = Number(value.toPrecision(digits));
    return Math.abs(value) < 1e-3 || Math.abs(value) >= 1e7 ? rounded.toExponential() : String(rounded);
}

/**
 * Brief texts, with as many digits as it takes for different values to read differently.
 * @param {number[]} values
 */
export function briefApart(values) {
    const mostDigits = 17;
    const textsWith = (/** @type {number} */ digits) =>
        values.map((value) =>
            Number.isInteger(value) && Math.abs(value) <= 2 ** 32 ? grouped(value + 0) : brief(value, digits),
        );
    const rounded = (/** @type {number} */ digits) => values.map((value) => Number(value.toPrecision(digits)));
    let digits = 4;
    while (digits < mostDigits && new Set(rounded(digits)).size < new Set(values).size) {
        ++digits;
    }
    return textsWith(digits);
}

/**
 * The shortest digits that give the same 32-bit float back.
 * @param {number} value
 */
export function floatText(value) {
    let digits = 1;
    while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) {
        ++digits;
    }
    return String(Number(value.toPrecision(digits)));
}

/**
 * @param {number} index Flat.
 * @param {number[]} shape
 */
export function subscripts(index, shape) {
    const parts = [];
    for (const size of shape.slice(1).reverse()) {
        parts.unshift(index % size);
        index = Math.floor(index / size);
    }
    return [index, ...parts];
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
    return Math.max(low, Math.min(high, value));
}
