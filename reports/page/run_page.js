import { changesSection } from "changes_view.js";
import { button, goTo, h, prose } from "dom.js";
import { findingCard, findingList } from "findings.js";
import { brief, grouped } from "format.js";
import { outputsSection } from "output_view.js";
import { badge, differencesOf, linkTo, nameOf, outcomes, results } from "results.js";
import { sourceSection } from "source_view.js";

/**
 * @param {string} name
 * @param {Run} run
 * @param {Run[]} runs
 * @param {(run: Run) => string} labelOf
 */
function siblingLinks(name, run, runs, labelOf) {
    return (
        runs.length > 1 &&
        h(
            "nav",
            { class: "siblings", "aria-label": name },
            h("span", { class: "quiet" }, name),
            runs.map((other) =>
                h(
                    "a",
                    { href: linkTo(other), title: other.outcome, "aria-current": other === run && "page" },
                    badge(other.outcome, labelOf(other)),
                ),
            ),
        )
    );
}

/** @param {Run} run */
function heading(run) {
    const ofCase = results.runs.filter((other) => other.case === run.case);
    return h(
        "header",
        {},
        h("a", { href: "#all" }, "← All runs"),
        h("h1", {}, nameOf(run), " ", badge(run.outcome)),
        h(
            "p",
            {},
            run.title && `${run.title.replace(/\.$/, "")}. `,
            run.outcome === "failed" && run.reason
                ? h("strong", {}, "Failed: ", prose(run.reason))
                : [outcomes[run.outcome].meaning, " ", ...prose(run.reason)],
        ),
        siblingLinks(
            "Variants",
            run,
            ofCase.filter((other) => other.device === run.device),
            (other) => other.variant,
        ),
        siblingLinks(
            "Devices",
            run,
            ofCase.filter((other) => other.variant === run.variant),
            (other) => other.device,
        ),
        differencesOf(run).map(({ message }) => h("p", { class: "notice" }, "≠ ", prose(message))),
    );
}

/** @param {Run} run */
function details(run) {
    const allKinds = [...document.querySelectorAll("footer dt")].map((term) => term.textContent ?? "");
    const expected = run.expect.map(
        ({ kind, line, found }) =>
            `${kind}${line ? ` at line ${line}` : ""}${found || run.outcome !== "failed" ? "" : " (not found)"}`,
    );
    const times = Object.entries(run.seconds)
        .filter(([, seconds]) => seconds > 0)
        .map(([step, seconds]) => `${step.replace("_", " ")} ${brief(1000 * seconds, 3)} ms`);
    // A case has no host program to check.
    const applies = (/** @type {string} */ kind) => !run.case_file || !/^(api-misuse|host-memory|ordering)/.test(kind);
    const hasLaunches = run.checked_launches + run.unchecked_launches > 0;
    /** @type {[string, import("dom.js").Child][]} */
    const facts = [
        ["Repeat it with", run.reproduce && h("code", { class: "command" }, run.reproduce)],
        ["Device", run.device],
        ["Case file", run.case_file],
        ["Inputs", run.inputs],
        ["The case expects", expected.join(", ")],
        ["The case allows", run.allow.join(", ")],
        ["Checked for", run.checks.filter((kind) => kind !== "unchecked" && applies(kind)).join(", ")],
        ["Not checked for", allKinds.filter((kind) => !run.checks.includes(kind) && applies(kind)).join(", ")],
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

/** @param {Run} run */
export function runPage(run) {
    /** @type {[string, string, HTMLElement | false][]} */
    const all = [
        ["findings", "Findings", run.findings.length > 0 && findingList(run)],
        ["output", "Output", outputsSection(run)],
        ["source", "Source", sourceSection(run)],
        ["changes", "Diff to a variant without faults", changesSection(run)],
        ["details", "Details", details(run)],
    ];
    const sections = all.filter(([, , content]) => content);
    return h(
        "article",
        {},
        heading(run),
        h(
            "nav",
            { class: "contents", "aria-label": "On this page" },
            sections.map(([id, name]) => button(name, () => goTo(id), { class: "link" })),
        ),
        sections.map(([id, name, content]) => h("section", { id }, h("h2", {}, name), content)),
    );
}
