import { brief, briefApart, floatText, grouped } from "format.js";
import { results } from "results.js";

/** @typedef {"expected" | "actual"} Side */
/** @typedef {{BYTES_PER_ELEMENT: number, new (buffer: ArrayBuffer): ArrayLike<number | bigint>}} ArrayType */

/** @type {Record<string, ArrayType>} */
const arrayTypes = {
    char: Int8Array,
    uchar: Uint8Array,
    short: Int16Array,
    ushort: Uint16Array,
    int: Int32Array,
    uint: Uint32Array,
    long: BigInt64Array,
    ulong: BigUint64Array,
    half: Uint16Array,
    float: Float32Array,
    double: Float64Array,
};

export const wrongBit = 1;
export const unwrittenBit = 2;

/** What one cell of an output holds: `channels` elements of `lanes` lanes each, together its components. */
export class CellType {
    /** @param {Output} output */
    constructor(output) {
        this.scalar = output.type.replace(/\d+$/, "");
        this.isFloat = ["half", "float", "double"].includes(this.scalar);
        this.lanes = Number(output.type.slice(this.scalar.length) || 1);
        this.storedLanes = this.lanes === 3 ? 4 : this.lanes;
        this.channels = output.excerpt.channels;
        this.components = this.channels * this.lanes;
        this.limits = output.limits;
    }

    /**
     * Whether the comparison lets a lane be this far off.
     * @param {number} error
     * @param {number} expected
     */
    tolerates(error, expected) {
        const { absolute = 0, relative = 0, ulp = 0, adds_limits: adds = false } = this.limits;
        const fractionBits = { half: 10, float: 23, double: 52 }[this.scalar];
        const step = fractionBits ? 2 ** (Math.floor(Math.log2(Math.abs(expected))) - fractionBits) : 1;
        const share = relative * Math.abs(expected);
        const limit = Math.max(adds ? absolute + share : Math.max(absolute, share), ulp * step);
        return error === 0 || (Number.isFinite(error) && Math.abs(error) <= limit);
    }

    /** @param {number} component */
    nameOf(component) {
        const lane = component % this.lanes;
        const channel = this.channels > 1 ? `channel ${Math.floor(component / this.lanes)}` : "";
        return channel + (this.lanes === 1 ? "" : `.${this.lanes <= 4 ? "xyzw"[lane] : `s${lane.toString(16)}`}`);
    }
}

/** @param {number} bits */
function halfToNumber(bits) {
    const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
    const finite = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
    return (bits >> 15 ? -1 : 1) * (exponent < 31 ? finite : fraction ? NaN : Infinity);
}

/** @param {number} index Into the file's streams. */
async function inflate(index) {
    const text = atob(results.streams[index]);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; ++at) {
        bytes[at] = text.charCodeAt(at);
    }
    const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** The values of a patch. A sample is a cell of it, counted from its first. */
export class Block {
    /**
     * @param {Patch} patch
     * @param {CellType} type
     */
    static async unpack(patch, type) {
        const [actual, states, expected] = await Promise.all([
            inflate(patch.actual),
            inflate(patch.states),
            patch.expected === undefined ? null : inflate(patch.expected),
        ]);
        const elements = patch.size[0] * patch.size[1] * patch.size[2] * type.channels;
        if (actual.length !== elements * type.storedLanes * arrayTypes[type.scalar].BYTES_PER_ELEMENT) {
            throw new Error("a patch has the wrong size");
        }
        for (let at = 0; expected && at < actual.length; ++at) {
            actual[at] ^= expected[at];
        }
        return new Block(patch, type, { actual, expected: expected ?? actual }, states);
    }

    /**
     * @param {Patch} patch
     * @param {CellType} type
     * @param {Record<Side, Uint8Array>} bytes
     * @param {Uint8Array} states
     */
    constructor(patch, type, bytes, states) {
        const view = (/** @type {Uint8Array} */ { buffer }) =>
            type.scalar === "half"
                ? Float32Array.from(new Uint16Array(buffer), halfToNumber)
                : new arrayTypes[type.scalar](buffer);
        this.patch = patch;
        this.type = type;
        this.isExact = patch.step.every((step) => step === 1);
        this.samples = states.length / type.channels;
        this.values = { actual: view(bytes.actual), expected: view(bytes.expected) };
        this.states = states;
    }

    /** @param {Point} point */
    sampleAt(point) {
        const { origin, size, step } = this.patch;
        const [slice, row, column] = point.map((at, axis) => Math.floor((at - origin[axis]) / step[axis]));
        return (slice * size[1] + row) * size[2] + column;
    }

    /**
     * @param {Side} side
     * @param {number} sample
     * @param {number} component
     */
    exact(side, sample, component) {
        const { channels, lanes, storedLanes } = this.type;
        return this.values[side][
            (sample * channels + Math.floor(component / lanes)) * storedLanes + (component % lanes)
        ];
    }

    /** @type {(side: Side, sample: number, component: number) => number} */
    number(side, sample, component) {
        return Number(this.exact(side, sample, component));
    }

    /** @type {(side: Side, sample: number, component: number) => string} */
    text(side, sample, component) {
        const value = this.exact(side, sample, component);
        if (!this.type.isFloat) {
            return grouped(value);
        }
        return this.type.scalar === "double" ? String(value) : floatText(Number(value));
    }

    /**
     * Actual minus expected. NaN or infinite when just one of them is.
     * @param {number} sample
     * @param {number} component
     */
    difference(sample, component) {
        const actual = this.exact("actual", sample, component);
        const expected = this.exact("expected", sample, component);
        if (typeof actual === "bigint" && typeof expected === "bigint") {
            return Number(actual - expected);
        }
        return Object.is(actual, expected) ? 0 : Number(actual) - Number(expected);
    }

    /**
     * The state bits. A wrong vector's other lanes do not count as wrong.
     * @param {number} sample
     * @param {number} component
     */
    state(sample, component) {
        const state = this.states[sample * this.type.channels + Math.floor(component / this.type.lanes)];
        const isOtherLane =
            state === wrongBit &&
            this.type.lanes > 1 &&
            this.type.tolerates(this.difference(sample, component), this.number("expected", sample, component));
        return isOtherLane ? 0 : state;
    }

    /** @param {number} sample */
    isFaulty(sample) {
        const { channels } = this.type;
        for (let channel = 0; channel < channels; ++channel) {
            if (this.states[sample * channels + channel]) {
                return true;
            }
        }
        return false;
    }

    /**
     * The faulty component that is furthest off, if there is one.
     * @param {number} sample
     * @returns {number | undefined}
     */
    worstComponent(sample) {
        const errorOf = (/** @type {number} */ component) => {
            const error = Math.abs(this.difference(sample, component));
            return Number.isFinite(error) ? error : Number.MAX_VALUE;
        };
        return Array.from({ length: this.type.components }, (_, component) => component)
            .filter((component) => this.state(sample, component))
            .sort((one, other) => errorOf(other) - errorOf(one))[0];
    }

    /**
     * Whole for integers.
     * @type {(sample: number, component: number, digits: number) => string}
     */
    differenceText(sample, component, digits) {
        const difference = this.difference(sample, component);
        const whole = (/** @type {Side} */ side) => BigInt(this.exact(side, sample, component));
        return (
            (difference > 0 ? "+" : "") +
            (this.type.isFloat ? brief(difference, digits) : grouped(whole("actual") - whole("expected")))
        );
    }

    /**
     * What to write into a cell: short, but never so that a wrong value reads like the right one.
     * @param {number} sample
     * @param {number} component
     * @returns {Record<Side | "difference", string>}
     */
    labels(sample, component) {
        const sides = /** @type {Side[]} */ (["expected", "actual"]);
        const numbers = sides.map((side) => this.number(side, sample, component));
        const rounded =
            this.state(sample, component) === wrongBit ? briefApart(numbers) : numbers.map((value) => brief(value));
        const [expected, actual] = this.type.isFloat
            ? rounded
            : sides.map((side) => this.text(side, sample, component));
        return { expected, actual, difference: this.differenceText(sample, component, 4) };
    }
}
