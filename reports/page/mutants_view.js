import { commandBox } from "commands.js";
import { h, labelled, prose } from "dom.js";
import { counted, grouped } from "format.js";
import { linkToLine } from "places.js";
import { groupBy } from "results.js";

/**
 * The mistakes that `clcheck mutate` tried, and the case did not notice.
 * @param {Run} run
 */
export function survivorsOf(run) {
    return (run.mutants ?? []).filter(({ tried, caught }) => tried && !caught);
}

/**
 * Empty without a score. It is rounded down, so that it never seems to reach a limit that it misses.
 * @param {Run} run
 */
export function scoreInWords({ mutation, mutants = [] }) {
    if (mutation?.score === undefined) {
        return "";
    }
    const percent = Math.floor(10 * mutation.score + 1e-9) / 10;
    return `notices ${grouped(mutation.caught)} of ${counted(mutants.length, "mistake")} (${percent}%)`;
}

/**
 * What goes under a line of the source.
 * @param {Mutant[]} survivors Of that line.
 */
export function survivorsCard(survivors) {
    const remark = survivors.find((mutant) => mutant.remark)?.remark;
    return h(
        "div",
        { class: "finding warning survivors" },
        survivors.flatMap((mutant) => [
            labelled("not noticed", prose(mutant.message)),
            mutant.noticed_with && labelled("noticed with", commandBox(mutant.noticed_with)),
        ]),
        remark && labelled("note", prose(remark)),
    );
}

/** @param {Mutant[]} mutants */
function tableOfSorts(mutants) {
    const rows = [...groupBy(mutants, ({ sort }) => sort)].map(([sort, ofSort]) => {
        const caught = ofSort.filter((mutant) => mutant.caught).length;
        return h(
            "tr",
            {},
            h("th", { scope: "row" }, sort),
            h("td", {}, `${grouped(caught)} of ${grouped(ofSort.length)}`),
        );
    });
    return h("details", {}, h("summary", {}, "Noticed, by sort of mistake"), h("table", { class: "sorts" }, rows));
}

/**
 * What `clcheck mutate` found.
 * @param {Run} run
 */
export function mutantsSection(run) {
    const { mutation, mutants = [] } = run;
    if (!mutation) {
        return false;
    }
    const score = scoreInWords(run);
    const lines = [...groupBy(survivorsOf(run), ({ file, line }) => `${line} ${file}`).values()];
    const links = lines.flatMap((onLine) => [", ", linkToLine(run, onLine[0]), ` (${onLine.length})`]);
    return h(
        "div",
        { class: "card padded" },
        h(
            "p",
            {},
            h("strong", {}, score ? `The case ${score}.` : "There is no score."),
            " ",
            score && h("meter", { min: 0, max: 100, value: mutation.score ?? 0, "aria-label": "Score" }),
        ),
        mutation.notes.map((note) => labelled("note", prose(note))),
        lines.length > 0 && labelled("not noticed", links.slice(1)),
        mutants.length > 0 && tableOfSorts(mutants),
    );
}
