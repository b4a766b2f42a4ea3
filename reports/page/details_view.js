import { commandBox, commandFor } from "commands.js";
import { h } from "dom.js";
import { findingCard } from "findings.js";
import { brief, grouped } from "format.js";
import { isHostRun, results, whyNotRun } from "results.js";

/** @typedef {[string, import("dom.js").Child]} Fact */

/**
 * A list of kinds would claim too much for a kernel that did not run, or ran without its checks.
 * @param {Run} run
 * @returns {Fact[]}
 */
function whatWasChecked(run) {
    if (whyNotRun(run)) {
        return [["Checks", `None. ${whyNotRun(run)}`]];
    }
    if (run.checked_launches === 0 && run.unchecked_launches > 0) {
        return [["Checks", "No launch of the kernel was checked to its end."]];
    }
    const isOfHost = (/** @type {string} */ kind) => /^(api-misuse|host-memory|ordering|crash|timeout)/.test(kind);
    // A case has no host program to check.
    const isOfKernel = (/** @type {string} */ kind) =>
        !run.case_file || !/^(api-misuse|host-memory|ordering)/.test(kind);
    const applies = isHostRun(run) ? isOfHost : isOfKernel;
    const allKinds = [...document.querySelectorAll("footer dt")].map((term) => term.textContent ?? "");
    const isLeftOut = (/** @type {string} */ kind) => !run.checks.some((check) => check.split("/")[0] === kind);
    const isShown = (/** @type {string} */ kind) => kind !== "unchecked" && applies(kind);
    const isPartial = (/** @type {string} */ kind) =>
        run.checked_in_part.some((check) => check === kind || check === kind.split("/")[0]);
    return [
        ["Checked for", run.checks.filter((kind) => isShown(kind) && !isPartial(kind)).join(", ")],
        ["Checked only in part", run.checked_in_part.filter(isShown).join(", ")],
        ["Not checked for", allKinds.filter((kind) => isLeftOut(kind) && applies(kind)).join(", ")],
    ];
}

/** @param {Run} run */
export function detailsSection(run) {
    const expected = run.expect.map(({ kind, rule, line, found }) => {
        const isMissing = !found && run.outcome === "failed";
        return `${rule ?? kind}${line ? ` at line ${line}` : ""}${isMissing ? " (not found)" : ""}`;
    });
    const times = Object.entries(run.seconds)
        .filter(([, seconds]) => seconds > 0)
        .map(([step, seconds]) => `${step.replace("_", " ")} ${brief(1000 * seconds, 3)} ms`);
    const hasLaunches = run.checked_launches + run.unchecked_launches > 0;
    // `fix` does not take the options by which `explore` varies a case.
    const isVaried = / --(local|edges|put|ignore-expected)\b/.test(run.reproduce);
    const fixCommand = run.causes.length > 0 && !run.fix && !whyNotRun(run) && !isVaried && commandFor(run, "fix");
    /** @type {Fact[]} */
    const facts = [
        ["Repeat it with", run.reproduce && commandBox(run.reproduce)],
        ["In the folder", run.reproduce.startsWith("clcheck exec") && run.source_directory],
        ["Search for a patch with", fixCommand && commandBox(fixCommand)],
        ["Device", run.device],
        ["Driver", run.driver],
        ["Case file", run.case_file],
        ["Inputs", run.inputs],
        ["The case expects", expected.join(", ")],
        ["The case allows", run.allow.join(", ")],
        ...whatWasChecked(run),
        ["Launches", hasLaunches && `${grouped(run.checked_launches)} checked, ${grouped(run.unchecked_launches)} not`],
        ["Time taken", times.join(", ")],
        ["The kernel printed", run.kernel_output && h("pre", { tabindex: 0 }, run.kernel_output)],
        [
            "Silenced",
            run.silenced.length > 0 &&
                h(
                    "div",
                    {},
                    run.silenced.map((finding) => findingCard(run, finding)),
                ),
        ],
        ["Report made by", `clcheck ${results.version}`],
    ];
    return h(
        "dl",
        { class: "card facts" },
        facts.filter(([, value]) => value).flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
    );
}
