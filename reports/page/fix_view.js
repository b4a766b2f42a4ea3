import { codeLine } from "code.js";
import { h, labelled, prose } from "dom.js";
import { noteLine } from "findings.js";
import { lineNumber, linkToLine } from "places.js";

/**
 * The rows of a unified diff, with the line numbers of the file as it is.
 * @param {string} patch
 */
function patchRows(patch) {
    let [line, oldLeft, newLeft] = [0, 0, 0];
    return patch.split(/\r?\n/).flatMap((text) => {
        const sign = text.charAt(0);
        if (oldLeft + newLeft > 0 && sign !== "\\") {
            oldLeft -= sign === "+" ? 0 : 1;
            newLeft -= sign === "-" ? 0 : 1;
            return h(
                "div",
                { class: `line ${{ "+": "added", "-": "removed" }[sign] ?? ""}` },
                lineNumber(sign === "+" ? 0 : line++),
                h("span", { class: "sign" }, sign.replace("-", "−")),
                codeLine(text.slice(1), false),
            );
        }
        const hunk = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(text);
        if (hunk) {
            const isFirst = line === 0;
            [line, oldLeft, newLeft] = hunk.slice(1).map((number) => Number(number ?? 1));
            return isFirst ? [] : h("hr");
        }
        if (text.startsWith("+++ ")) {
            line = 0;
            return h("h3", {}, text.replace(/^\+\+\+ (b\/)?/, ""));
        }
        return [];
    });
}

/** @param {string} patch */
function download(patch) {
    // Bytes that are not UTF-8 do not survive a results file, and without them the patch would not apply.
    const href = `data:text/x-diff;charset=utf-8,${encodeURIComponent(patch)}`;
    return !patch.includes("\ufffd") && h("p", {}, h("a", { href, download: "fix.patch" }, "Save the patch"));
}

/** @param {Fix} fix */
function standingOf({ patch, complete }) {
    if (!patch) {
        return complete ? "There is nothing to fix." : "✕ No edit was found that fixes it.";
    }
    return complete ? "✓ With this patch the variant has no error." : "△ This patch fixes only a part.";
}

/**
 * What `clcheck fix` found.
 * @param {Run} run
 */
export function fixSection(run) {
    const { fix } = run;
    if (!fix || (!fix.patch && !fix.proof && fix.left.length === 0)) {
        return false;
    }
    return h(
        "div",
        {},
        h(
            "div",
            { class: "card padded" },
            h("p", {}, h("strong", { class: fix.complete ? "good" : "bad" }, standingOf(fix))),
            fix.edits.length > 0 &&
                h(
                    "ul",
                    {},
                    fix.edits.map((edit) => h("li", {}, prose(edit.message), " (", linkToLine(run, edit), ")")),
                ),
            fix.proof && labelled(fix.patch ? "tested" : "search", prose(fix.proof)),
            fix.left.map((note) => noteLine(run, fix.patch ? "left" : "closest", note)),
            fix.patch && download(fix.patch),
        ),
        fix.patch && h("div", { class: "card listing" }, patchRows(fix.patch)),
    );
}
