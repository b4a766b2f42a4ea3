import { h } from "dom.js";
import { brief, grouped } from "format.js";
import { groupBy } from "results.js";

const mostBars = 10;

/**
 * @param {Output} output
 * @returns {[string, number][]}
 */
function barsOf({ type, excerpt: { errors } }) {
    if (errors.length === 0) {
        return [];
    }
    const [lowest, highest] = [errors[0].exponent, errors[errors.length - 1].exponent];
    const perBar = Math.ceil((highest - lowest + 1) / mostBars);
    const bins = groupBy(errors, ({ exponent }) => String(Math.floor((exponent - lowest) / perBar)));
    return Array.from({ length: Math.floor((highest - lowest) / perBar) + 1 }, (_, bar) => {
        const from = 2 ** (lowest + bar * perBar);
        const to = from * 2 ** perBar - (/^(half|float|double)/.test(type) ? 0 : 1);
        return [
            from === to ? brief(from) : `${brief(from, 2)} to ${brief(to, 2)}`,
            (bins.get(String(bar)) ?? []).reduce((sum, { count }) => sum + count, 0),
        ];
    });
}

/**
 * How large the errors are, over the whole output.
 * @param {Output} output
 */
export function histogram(output) {
    const bars = barsOf(output);
    if (output.excerpt.non_finite_errors > 0) {
        bars.push(["NaN or infinite", output.excerpt.non_finite_errors]);
    }
    const most = Math.max(...bars.map(([, count]) => count));
    return (
        bars.length > 0 &&
        h(
            "div",
            {},
            h("h3", {}, "How large the errors are"),
            h(
                "table",
                { class: "histogram" },
                h("tr", {}, h("th", { scope: "col" }, "off by"), h("td"), h("th", { scope: "col" }, "values")),
                bars.map(([label, count]) =>
                    h(
                        "tr",
                        {},
                        h("th", { scope: "row" }, label),
                        h("td", {}, count > 0 && h("div", { style: `width: ${(100 * count) / most}%` })),
                        h("td", {}, grouped(count)),
                    ),
                ),
            ),
        )
    );
}
