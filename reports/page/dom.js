/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | EventListener>} Attributes */

// eslint-disable-next-line no-control-regex
const invisible = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/**
 * Shows control characters, and keeps direction overrides from reordering what is around them.
 * @param {string} text
 */
export function visible(text) {
    return text.replace(/\r\n/g, "\n").replace(invisible, (character) => {
        const code = character.charCodeAt(0);
        return code < 32 && code !== 0x1a ? String.fromCharCode(0x2400 + code) : "\ufffd";
    });
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function furnish(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === "function") {
            element.addEventListener(name.slice("on".length), value);
        } else if (value !== false) {
            element.setAttribute(name, value === true ? "" : visible(String(value)));
        }
    }
    for (const child of children.flat()) {
        if (child) {
            element.append(typeof child === "string" ? visible(child) : child);
        }
    }
    return element;
}

/**
 * Makes an element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
    return furnish(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
    return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces all that an element holds.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
    element.textContent = "";
    furnish(element, {}, children);
}

/**
 * A message, with what it has in backticks set as code.
 * @param {string} message
 */
export function prose(message) {
    return message.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
    return h("button", { type: "button", onclick: action, ...attributes }, label);
}

/**
 * Buttons of which one is pressed.
 * @param {string} name
 * @param {string[]} labels
 * @param {number} chosen
 * @param {(index: number) => void} choose
 * @param {string[]} values By which an address names them.
 */
export function choice(name, labels, chosen, choose, values = labels) {
    const buttons = labels.map((label, index) =>
        button(
            label,
            () => {
                buttons.forEach((other, at) => other.setAttribute("aria-pressed", String(at === index)));
                choose(index);
            },
            { "aria-pressed": String(index === chosen), value: values[index] },
        ),
    );
    return h("div", { class: "choice", role: "group", "aria-label": name }, buttons);
}

/**
 * @param {string} name
 * @param {string[]} labels
 * @param {(index: number) => void} choose
 */
export function menu(name, labels, choose) {
    const select = h(
        "select",
        { name: name.toLowerCase(), autocomplete: "off" },
        labels.map((label) => h("option", {}, label)),
    );
    select.addEventListener("change", () => choose(select.selectedIndex));
    return h("label", {}, name, select);
}

/**
 * A paragraph after a word such as "note" or "help".
 * @param {string} label
 * @param {(Child | Child[])[]} children
 */
export function labelled(label, ...children) {
    return h("p", {}, h("span", { class: "label" }, label), ...children);
}

/**
 * Scrolls to an element and gives it the keyboard. Returns whether there is one.
 * @param {string} id
 */
export function goTo(id) {
    const find = () => document.getElementById(visible(id));
    for (const fold of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#source .fold"))) {
        if (!find()) {
            fold.click();
        }
    }
    const target = find();
    if (target) {
        target.tabIndex = -1;
        target.focus({ preventScroll: true });
        target.scrollIntoView({ block: target.tagName === "SECTION" ? "start" : "center" });
    }
    return target !== null;
}
