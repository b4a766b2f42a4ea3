import { readAddress } from "address.js";
import { fill, goTo, visible } from "dom.js";
import { overviewPage } from "overview.js";
import { nameOf } from "results.js";
import { runPage } from "run_page.js";

const main = /** @type {HTMLElement} */ (document.getElementById("page"));
const overview = overviewPage();
const mostKeptPages = 8;

/** @type {Map<Run, Page>} The latest last. They are kept so that Back finds them as they were left. */
const pages = new Map();
/** @type {Map<number, {scroll: number, focus: HTMLElement | null}>} By the number in each step of the history. */
const visits = new Map();
let visit = 0;
/** @type {HTMLElement | null} A browser may drop the focus before it tells of a new address. */
let lastFocus = null;
/** Where to go again once the pictures have come, since they push down what lies below them. */
let awaitedPlace = "";

/** @param {Run} run */
function pageOf(run) {
    const page = pages.get(run) ?? runPage(run, overview.link);
    pages.delete(run);
    pages.set(run, page);
    if (pages.size > mostKeptPages) {
        pages.delete(pages.keys().next().value);
    }
    return page;
}

/** @param {HTMLElement | null} element It may be of a page that has been made anew since. */
function restoreFocus(element) {
    const address = element?.getAttribute("href");
    const same = address ? [...main.querySelectorAll("a")].find((link) => link.getAttribute("href") === address) : null;
    (element?.isConnected ? element : (same ?? main)).focus({ preventScroll: true });
}

function showPage() {
    visits.set(visit, { scroll: scrollY, focus: lastFocus });
    const address = readAddress();
    const { run, options } = address;
    const page = run ? pageOf(run) : overview;
    document.title = visible(run ? `${nameOf(run)}: ${run.outcome} – clcheck` : "clcheck report");
    if (!page.element.isConnected) {
        fill(main, page.element);
    }
    page.show(address);

    visit = history.state?.visit ?? Math.random();
    history.replaceState({ visit }, "");
    const earlier = visits.get(visit);
    awaitedPlace = (!earlier && main.querySelector(".pictures:empty") && options.at) || "";
    if (earlier) {
        restoreFocus(earlier.focus);
        scrollTo(0, earlier.scroll);
    } else if (!options.at || !goTo(options.at)) {
        main.focus({ preventScroll: true });
        scrollTo(0, 0);
    }
}

function goToAwaitedPlace() {
    if (awaitedPlace) {
        goTo(awaitedPlace);
    }
    awaitedPlace = "";
}

/** @param {MouseEvent} event */
function repeatLink(event) {
    const link = /** @type {Element} */ (event.target).closest("a");
    const { at } = readAddress().options;
    if (at && link?.href === location.href && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
        event.preventDefault();
        goTo(at);
    }
}

/** @param {FocusEvent} event */
function keepFocusInSight({ target }) {
    lastFocus = /** @type {HTMLElement} */ (target);
    const focus = lastFocus;
    const bar = main.querySelector(".contents");
    if (!bar || !focus.closest("section") || !focus.matches(":focus-visible")) {
        return;
    }
    // The browser scrolls to it only after this event.
    requestAnimationFrame(() => {
        const { top, bottom } = focus.getBoundingClientRect();
        const hidden = bar.getBoundingClientRect().bottom + 6 - top;
        if (hidden > 0 && bottom > 0 && focus === document.activeElement) {
            scrollBy(0, -hidden);
        }
    });
}

export function followAddress() {
    history.scrollRestoration = "manual";
    addEventListener("hashchange", showPage);
    addEventListener("click", repeatLink);
    addEventListener("focusin", keepFocusInSight);
    addEventListener("unpacked", goToAwaitedPlace);
    showPage();
}
