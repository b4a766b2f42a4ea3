import { button, h } from "dom.js";

/** @param {string} text */
export function shellWord(text) {
    return /^[\w+=/.,:@%-]+$/.test(text) ? text : `'${text.replace(/'/g, "'\\''")}'`;
}

/**
 * Another of clcheck's commands for the same case, inputs and device. Empty for a run that has no case.
 * @param {Run} run
 * @param {"trace" | "fix"} name
 * @param {string[]} words
 */
export function commandFor(run, name, ...words) {
    const lead = "clcheck run ";
    return run.reproduce.startsWith(lead)
        ? ["clcheck", name, run.reproduce.slice(lead.length), ...words.map(shellWord)].join(" ")
        : "";
}

/**
 * A command, and a button that copies it.
 * @param {string} command
 */
export function commandBox(command) {
    const code = h("code", { class: "command" }, command);
    const copy = button("Copy", async () => {
        try {
            await navigator.clipboard.writeText(command);
            copy.textContent = "Copied";
        } catch {
            // Only a page from a file or over HTTPS may write there.
            getSelection()?.selectAllChildren(code);
            copy.textContent = "Selected";
        }
    });
    return h("span", { class: "command-box" }, code, " ", copy);
}
