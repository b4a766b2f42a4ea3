import { fill, visible } from "dom.js";
import { overviewPage } from "overview.js";
import { nameOf, results } from "results.js";
import { runPage } from "run_page.js";

const page = /** @type {HTMLElement} */ (document.getElementById("page"));
// Made once, so that its filters are as they were left when the reader comes back.
const overview = overviewPage();

function showPage() {
    const named = /^#run-(\d+)$/.exec(location.hash);
    const isOnlyRun = results.runs.length === 1 && location.hash !== "#all";
    const run = named || isOnlyRun ? results.runs[Number(named?.[1] ?? 0)] : undefined;
    document.title = visible(run ? `${nameOf(run)}: ${run.outcome} – clcheck` : "clcheck report");
    fill(page, run ? runPage(run) : overview);
    page.focus({ preventScroll: true });
    scrollTo(0, 0);
}

function offerThemes() {
    const toggle = /** @type {HTMLElement} */ (document.getElementById("theme"));
    const system = matchMedia("(prefers-color-scheme: dark)");
    const apply = (/** @type {boolean} */ dark) => {
        document.documentElement.dataset.theme = dark ? "dark" : "light";
        toggle.textContent = dark ? "Light theme" : "Dark theme";
    };
    toggle.addEventListener("click", () => apply(document.documentElement.dataset.theme !== "dark"));
    system.addEventListener("change", () => apply(system.matches));
    apply(system.matches);
}

offerThemes();
addEventListener("hashchange", showPage);
showPage();
