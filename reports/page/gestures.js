/** @typedef {import("viewport.js").Viewport} Viewport */

export const gestureHelp =
    "Point at an element to read it, and click to select it. Double-click or Ctrl + wheel zooms, and dragging moves. " +
    "Keys: arrows (with Shift in tens), + and −, 0 to fit, N and P for the next and previous error.";

/** @type {Record<string, Point>} */
const cursorKeys = {
    ArrowLeft: [0, 0, -1],
    ArrowRight: [0, 0, 1],
    ArrowUp: [0, -1, 0],
    ArrowDown: [0, 1, 0],
    PageUp: [-1, 0, 0],
    PageDown: [1, 0, 0],
};

/**
 * @param {KeyboardEvent} event
 * @param {Viewport} viewport
 */
function handleKey(event, viewport) {
    const steps = cursorKeys[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) {
        return;
    }
    if (steps?.some((step, axis) => step !== 0 && viewport.extent[axis] > 1)) {
        viewport.moveCursor(/** @type {Point} */ (steps.map((step) => step * (event.shiftKey ? 10 : 1))));
    } else if (["+", "=", "-"].includes(event.key)) {
        viewport.zoomAtCursor(event.key === "-" ? 0.5 : 2);
    } else if (["n", "p"].includes(event.key.toLowerCase())) {
        viewport.toFault(event.key.toLowerCase() === "n" ? 1 : -1);
    } else if (event.key === "0") {
        viewport.fit();
    } else {
        return;
    }
    event.preventDefault();
}

/**
 * Lets pointer and keyboard steer the viewport from an element that shows it.
 * @param {HTMLElement} surface
 * @param {Viewport} viewport
 */
export function steerWith(surface, viewport) {
    /** @type {(event: MouseEvent) => [number, number]} */
    const pixelOf = (event) => {
        const box = surface.getBoundingClientRect();
        return [event.clientX - box.left, event.clientY - box.top];
    };
    const longestClick = 4;
    let last = [0, 0];
    let dragged = 0;
    surface.tabIndex = 0;
    surface.addEventListener("keydown", (event) => handleKey(event, viewport));
    surface.addEventListener("pointerdown", (event) => {
        surface.setPointerCapture(event.pointerId);
        last = pixelOf(event);
        dragged = 0;
    });
    surface.addEventListener("pointerup", (event) => {
        if (surface.hasPointerCapture(event.pointerId) && dragged <= longestClick) {
            viewport.pick(pixelOf(event));
        }
    });
    surface.addEventListener("pointerleave", () => viewport.hoverAt(null));
    surface.addEventListener("pointermove", (event) => {
        const [x, y] = pixelOf(event);
        if (surface.hasPointerCapture(event.pointerId)) {
            dragged += Math.hypot(x - last[0], y - last[1]);
            viewport.panBy(x - last[0], y - last[1]);
        } else {
            viewport.hoverAt([x, y]);
        }
        last = [x, y];
    });
    surface.addEventListener("dblclick", (event) => viewport.zoomBy(event.shiftKey ? 1 / 3 : 3, ...pixelOf(event)));
    // The plain wheel is left to scroll the page. A pinch on a touchpad arrives with Ctrl too.
    surface.addEventListener(
        "wheel",
        (event) => {
            if (event.ctrlKey || event.metaKey) {
                event.preventDefault();
                viewport.zoomBy(
                    2 ** (-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY) / 50, 0.6)),
                    ...pixelOf(event),
                );
            }
        },
        { passive: false },
    );
}
