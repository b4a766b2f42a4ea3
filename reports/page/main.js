import { followAddress } from "navigation.js";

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
followAddress();
