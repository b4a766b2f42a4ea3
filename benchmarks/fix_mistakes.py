"""Seeds single mistakes into correct kernels, and prints how many of them `clcheck fix` fixes, and how fast.

`gallery` draws mistakes for the gallery's fixed kernels. `pipeline` has a list for a case of three launches.
A patch counts only if `clcheck explore`, with a seed of its own, then finds no failure.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
PIPELINE = Path("benchmarks/fix_mistakes")

# What a typing mistake makes of a piece of code.
MISTAKES = [
    (r" \+ ", " - "), (r" - ", " + "), (r" \* ", " + "), (r" / ", " * "), (r" % ", " / "), (r" < ", " <= "),
    (r" <= ", " < "), (r" > ", " >= "), (r" >= ", " > "), (r" == ", " != "), (r" && ", " || "), (r" \+= ", " = "),
    (r"\b0\b", "1"), (r"\b1\b", "2"), (r" [-+] 1\b", ""), (r"\bx\b", "y"), (r"\by\b", "x"), (r"\bwidth\b", "height"),
    (r"\brow\b", "column"), (r"\bmin\b", "max"), (r"get_local_id", "get_global_id"), (r"get_group_id", "get_local_id"),
    (r"barrier\(\w+\);", ""), (r" = \{?0\}?(?=;)", ""), (r"_sat\b", ""),
]

PIPELINE_MISTAKES = [
    ("image[i] - blurred[i]", "image[i] + blurred[i]"),
    ("dx <= 1", "dx < 1"),
    ("sum / 9.0f", "sum / 8.0f"),
    ("row * width + column", "row * height + column"),
    ("fmax(best[lane], best", "fmin(best[lane], best"),
    ("        barrier(CLK_LOCAL_MEM_FENCE);\n", ""),
    ("fabs(image[y * width + x] - blurred[y * width + x])", "image[y * width + x] - blurred[y * width + x]"),
    ("peaks[y] + 0.25f", "peaks[x] + 0.25f"),
    ("float sum = 0.0f", "float sum"),
    ("gain * detail", "detail"),
    ("clamp(x + dx, 0, width - 1)", "x + dx"),
    ("gap > 0", "gap > 1"),
]


@dataclass(frozen=True)
class Mistake:
    case: Path
    kernel: Path
    start: int
    end: int
    text: str

    def seeded(self) -> str:
        code = (ROOT / self.kernel).read_text()
        return code[:self.start] + self.text + code[self.end:]

    def __str__(self) -> str:
        code = (ROOT / self.kernel).read_text()
        line = code.count("\n", 0, self.start) + 1
        return f"{self.case.stem}:{line}: `{self.text.strip()}` for `{code[self.start:self.end].strip()}`"


@dataclass(frozen=True)
class Outcome:
    verdict: str  # fixed, not fixed, WRONG PATCH, or harmless when the case's own input does not show the mistake.
    seconds: float
    cpu_seconds: float


def gallery_mistakes(seed: int) -> Iterator[Mistake]:
    """Takes the cases in turn, with a random kind of mistake at a random place."""
    generator = random.Random(seed)
    cases = sorted(path.relative_to(ROOT) for path in (ROOT / "cases").glob("*.toml"))
    while True:
        for case in generator.sample(cases, len(cases)):
            kernel = Path("kernels") / case.stem / "fixed.cl"
            code = re.sub(r"//.*|__kernel[^{]*", lambda match: "@" * len(match[0]), (ROOT / kernel).read_text())
            pattern, text = generator.choice([kind for kind in MISTAKES if re.search(kind[0], code)])
            place = generator.choice(list(re.finditer(pattern, code)))
            yield Mistake(case, kernel, place.start(), place.end(), text)


def pipeline_mistakes() -> Iterator[Mistake]:
    kernel = PIPELINE / "sharpen.cl"
    for right, wrong in PIPELINE_MISTAKES:
        start = (ROOT / kernel).read_text().index(right)
        yield Mistake(kernel.with_suffix(".toml"), kernel, start, start + len(right), wrong)


def try_fix(mistake: Mistake, options: argparse.Namespace) -> Outcome:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("cases", "kernels", "reference", str(PIPELINE)):
            shutil.copytree(ROOT / part, folder / part)
        (folder / mistake.kernel).write_text(mistake.seeded())
        case = [str(mistake.case), "--variant", "fixed", "--jobs", str(options.jobs)]
        start = time.perf_counter()
        child = subprocess.Popen([options.program, "fix", *case, "--apply", "--json", "fix.json", "--budget",
                                  str(options.budget)], cwd=folder,
                                 stdout=None if options.verbose else subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            verdict = "not fixed"
        elif not json.loads((folder / "fix.json").read_text())["runs"][0]["fix"]["edits"]:
            verdict = "harmless"
        elif (folder / mistake.kernel).read_text() == (ROOT / mistake.kernel).read_text():
            verdict = "fixed"
        else:
            explore = [options.program, "explore", *case, "--seed", "77", "--trials", str(options.trials)]
            has_failed = subprocess.run(explore, cwd=folder, stdout=subprocess.DEVNULL).returncode != 0
            verdict = "WRONG PATCH" if has_failed else "fixed"
        return Outcome(verdict, seconds, usage.ru_utime + usage.ru_stime)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=["gallery", "pipeline"])
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/clcheck")
    parser.add_argument("--count", type=int, default=30, help="mistakes that show, at most")
    parser.add_argument("--skip", type=int, default=0, help="leave out the first mistakes")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--budget", type=float, default=60)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--trials", type=int, default=20, help="of `explore`, on a patch that is not the original code")
    parser.add_argument("--verbose", action="store_true", help="show what `clcheck fix` prints")
    options = parser.parse_args()
    options.program = options.program.resolve()

    outcomes: list[Outcome] = []
    print("| Mistake | Outcome | Seconds | CPU seconds |\n| --- | --- | ---: | ---: |", flush=True)
    mistakes = gallery_mistakes(options.seed) if options.suite == "gallery" else pipeline_mistakes()
    for number, mistake in enumerate(mistakes):
        if len(outcomes) == options.count:
            break
        if number >= options.skip:
            outcome = try_fix(mistake, options)
            print(f"| {mistake} | {outcome.verdict} | {outcome.seconds:.0f} | {outcome.cpu_seconds:.0f} |", flush=True)
            outcomes += [outcome] if outcome.verdict != "harmless" else []
    fixed = [outcome for outcome in outcomes if outcome.verdict == "fixed"]
    wrong = sum(outcome.verdict == "WRONG PATCH" for outcome in outcomes)
    print(f"\nFixed {len(fixed)} of {len(outcomes)}, with {wrong} wrong patches.")
    if fixed:
        print(f"Median {median(outcome.seconds for outcome in fixed):.0f} s and "
              f"{median(outcome.cpu_seconds for outcome in fixed):.0f} CPU seconds; "
              f"longest {max(outcome.seconds for outcome in fixed):.0f} s.")


if __name__ == "__main__":
    main()
