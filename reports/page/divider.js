import { h } from "dom.js";
import { clamp } from "format.js";

/** The line of the slider view, where the expected picture ends and the actual one starts. */
export class Divider {
    /**
     * @param {HTMLElement} surface
     * @param {import("viewport.js").Viewport} viewport
     */
    constructor(surface, viewport) {
        this.surface = surface;
        this.viewport = viewport;
        const label = "Where expected ends and actual starts";
        this.handle = h("input", { type: "range", value: 50, "aria-label": label, oninput: () => this.place() });
        const grip = h("div", { class: "divider" });
        // The surface below would move the picture.
        for (const name of ["pointerdown", "pointermove", "pointerup", "dblclick"]) {
            grip.addEventListener(name, (event) => event.stopPropagation());
        }
        grip.addEventListener("pointerdown", (event) => grip.setPointerCapture(event.pointerId));
        grip.addEventListener("pointermove", (event) => {
            if (grip.hasPointerCapture(event.pointerId)) {
                const { left, width } = surface.getBoundingClientRect();
                this.handle.value = String((100 * (event.clientX - left)) / width);
                this.place();
            }
        });
        surface.classList.add("split");
        surface.append(grip);
    }

    /** Between two cells, or else one would show the left digits of one value and the right digits of another. */
    place() {
        const { corner, scale, size } = this.viewport;
        // In the middle of a cell it goes to the left, so that an error that is centred shows its actual value.
        const column = Math.round(corner.x + (size.width * Number(this.handle.value)) / 100 / scale - 0.01);
        this.surface.style.setProperty("--split", `${clamp(Math.round((column - corner.x) * scale), 0, size.width)}px`);
    }
}
