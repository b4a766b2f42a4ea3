import { linkTo, noteInAddress } from "address.js";
import { causesSection, otherFindingsSection } from "causes_view.js";
import { changesSection } from "changes_view.js";
import { unreachedNotice } from "coverage.js";
import { detailsSection } from "details_view.js";
import { deviceOf } from "devices.js";
import { h, prose } from "dom.js";
import { fixSection } from "fix_view.js";
import { mutantsSection } from "mutants_view.js";
import { outputsSection } from "output_view.js";
import { badge, differencesOf, nameOf, outcomes, results, whyNotRun } from "results.js";
import { sourceSection } from "source_view.js";
import { timelineSection } from "timeline_view.js";
import { traceSection } from "trace_view.js";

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

/**
 * @param {Run} run
 * @param {HTMLElement} back
 */
function heading(run, back) {
    const ofCase = results.runs.filter((other) => other.case === run.case);
    return h(
        "header",
        {},
        back,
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
            ofCase.filter((other) => deviceOf(other) === deviceOf(run)),
            (other) => other.variant,
        ),
        siblingLinks(
            "Devices",
            run,
            ofCase.filter((other) => other.variant === run.variant),
            deviceOf,
        ),
        run.outcome !== "skipped" &&
            whyNotRun(run) &&
            h("p", { class: "notice" }, whyNotRun(run), " Its checks have confirmed nothing."),
        run.causes.length === 0 && unreachedNotice(run),
        differencesOf(run).map(({ message }) => h("p", { class: "notice" }, "≠ ", prose(message))),
    );
}

/**
 * Keeps each group of buttons that has a `data-option` in step with that option of the address.
 * @param {HTMLElement} page
 * @returns {(options: import("address.js").Options) => void} Presses those that the options name.
 */
function bindChoices(page) {
    const groups = [.../** @type {NodeListOf<HTMLElement>} */ (page.querySelectorAll("[data-option]"))];
    const buttons = groups.flatMap((group) =>
        [...group.querySelectorAll("button")].map((button) => ({ button, option: group.dataset.option ?? "" })),
    );
    let isFollowing = false;
    for (const { button, option } of buttons) {
        button.addEventListener(
            "click",
            () => isFollowing || noteInAddress({ at: option, [option]: button.value, element: "" }),
        );
    }
    return (options) => {
        isFollowing = true;
        buttons
            .filter(({ button, option }) => button.value === options[option] && !button.matches("[aria-pressed=true]"))
            .forEach(({ button }) => button.click());
        isFollowing = false;
    };
}

/**
 * @param {Run} run
 * @param {() => string} linkToOverview
 * @returns {Page}
 */
export function runPage(run, linkToOverview) {
    /** @type {[string, string, HTMLElement | false][]} */
    const all = [
        ["causes", "What to fix", causesSection(run)],
        ["patch", "Patch", fixSection(run)],
        ["mutants", "Mistakes that the case notices", mutantsSection(run)],
        ["findings", run.causes.length > 0 ? "Other findings" : "Findings", otherFindingsSection(run)],
        ["timeline", "Timeline", timelineSection(run)],
        ["output", "Output", outputsSection(run)],
        ["trace", "Trace", traceSection(run)],
        ["source", "Source", sourceSection(run)],
        ["changes", "Diff to a variant without faults", changesSection(run)],
        ["details", "Details", detailsSection(run)],
    ];
    const sections = all.filter(([, , content]) => content);
    const back = h("a", {}, "← All runs");
    const element = h(
        "article",
        {},
        heading(run, back),
        h(
            "nav",
            { class: "contents", "aria-label": "On this page" },
            sections.map(([id, name]) => h("a", { href: linkTo(run, { at: id }) }, name)),
        ),
        sections.map(([id, name, content]) => h("section", { id }, h("h2", {}, name), content)),
    );
    const pressChoices = bindChoices(element);
    return {
        element,
        show({ options }) {
            back.href = linkToOverview();
            pressChoices(options);
            element.querySelector(".inspector")?.dispatchEvent(new Event("address"));
        },
    };
}
