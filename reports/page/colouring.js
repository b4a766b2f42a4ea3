import { unwrittenBit, wrongBit } from "block.js";
import { clamp } from "format.js";

/** @typedef {import("block.js").Block} Block */
/** @typedef {import("block.js").Side | "difference"} Layer */
/** @typedef {[number, number, number]} Rgb */

/**
 * Blue and orange stay apart with every common kind of colour blindness.
 * @type {Record<"same" | "high" | "low" | "notFinite", Rgb>}
 */
export const palette = { same: [30, 34, 43], high: [255, 150, 40], low: [80, 170, 255], notFinite: [255, 255, 170] };

/** How one layer of an output turns into colours. */
export class Colouring {
    /**
     * @param {Layer} layer
     * @param {number[]} components
     * @param {import("output_data.js").Range} range From black to white, or up to the largest error.
     */
    constructor(layer, components, range) {
        this.layer = layer;
        this.components = components;
        this.range = range;
        this.key = JSON.stringify([layer, components, range]);
    }

    /**
     * @param {Block} block
     * @param {number} sample
     */
    stateOf(block, sample) {
        let state = 0;
        for (const component of this.components) {
            state |= block.state(sample, component);
        }
        return this.layer === "expected" ? 0 : state;
    }

    /**
     * Null for what was never written.
     * @param {Block} block
     * @param {number} sample
     * @returns {Rgb | null}
     */
    colourOf(block, sample) {
        const state = this.stateOf(block, sample);
        if (state & unwrittenBit) {
            return null;
        }
        if (this.layer === "difference") {
            return state & wrongBit ? this.errorColour(block, sample) : palette.same;
        }
        const { low, high } = this.range;
        /** @type {Rgb} */
        const colour = [0, 0, 0];
        for (let channel = 0; channel < 3; ++channel) {
            const value = block.number(this.layer, sample, this.components[channel % this.components.length]);
            if (!Number.isFinite(value)) {
                return palette.notFinite;
            }
            colour[channel] = clamp(255 * (high > low ? (value - low) / (high - low) : value - low), 0, 255);
        }
        return colour;
    }

    /**
     * Even the smallest error stands out from what is right.
     * @param {Block} block
     * @param {number} sample
     * @returns {Rgb}
     */
    errorColour(block, sample) {
        let worst = 0;
        for (const component of this.components) {
            const error = block.difference(sample, component);
            if (!Number.isFinite(error)) {
                return palette.notFinite;
            }
            worst = Math.abs(error) > Math.abs(worst) ? error : worst;
        }
        const strength = 0.5 + 0.5 * Math.min(1, Math.abs(worst) / (this.range.high || 1));
        const [red, green, blue] = worst < 0 ? palette.low : palette.high;
        return [red * strength, green * strength, blue * strength];
    }
}
