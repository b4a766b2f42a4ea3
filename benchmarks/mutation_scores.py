"""Prints the score of `clcheck mutate` for each fixed variant of the gallery, with what it costs from cold caches.

The status is 1 if a score is below 90%, or if `clcheck run` on a mutated file disagrees with a verdict.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LEAST_SCORE = 90


def with_edits(text: bytes, edits: list[dict[str, Any]]) -> bytes:
    lines = text.splitlines(keepends=True)
    for edit in reversed(edits):
        start = len(b"".join(lines[:edit["line"] - 1])) + edit["column"] - 1
        text = text[:start] + edit["replacement"].encode() + text[start + edit["length"]:]
    return text


def disagreements(program: str, case: Path, run: dict[str, Any], count: int) -> int:
    """Draws from each verdict in turn, so that the rare ones are among those checked."""
    by_verdict: dict[str, list[dict[str, Any]]] = {}
    for mutant in random.Random(1).sample(run["mutants"], len(run["mutants"])):
        by_verdict.setdefault(mutant["caught_by"], []).append(mutant)
    ranked = [(rank, mutant) for group in by_verdict.values() for rank, mutant in enumerate(group)]
    wrong = 0
    for _, mutant in sorted(ranked, key=lambda entry: entry[0])[:count]:
        source = case.parent / mutant["file"]
        original = source.read_bytes()
        source.write_bytes(with_edits(original, mutant["edits"]))
        command = [program, "run", str(case), "--variant", run["variant"], "--timeout", "3"]
        status = subprocess.run(command, stdout=subprocess.DEVNULL).returncode
        source.write_bytes(original)
        if status != int(mutant["caught"]):
            print(f"{case.stem}:{mutant['line']}: {mutant['message']}: `run` has status {status}", file=sys.stderr)
            wrong += 1
    return wrong


def measure(program: str, case: Path, variant: str, folder: Path) -> tuple[dict[str, Any], float, float]:
    """Gives the run, the seconds and the processor's seconds."""
    cache = tempfile.mkdtemp(dir=folder)
    results = folder / "results.json"
    start = time.perf_counter()
    child = subprocess.Popen([program, "mutate", str(case), "--variant", variant, "--json", str(results)],
                             env={**os.environ, "POCL_CACHE_DIR": cache, "CLCHECK_CACHE_DIR": cache},
                             stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"mutate failed on {case.stem} {variant}")
    return json.loads(results.read_text())["runs"][0], time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these cases")
    parser.add_argument("--program", default=str(ROOT / "build/bin/clcheck"))
    parser.add_argument("--verify", type=int, default=0, metavar="N", help="run N mutants of each variant as files")
    options = parser.parse_args()
    failures = 0
    print("| Variant | Noticed | Score | With an input | Shared builds | Own runs | Seconds | Processor seconds |")
    print("| --- |" + " ---: |" * 7)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("cases", "kernels", "reference"):
            shutil.copytree(ROOT / part, folder / part)
        listing = subprocess.check_output([options.program, "mutate", "--list", str(folder / "cases")], text=True)
        for path, case, variant in (line.split("\t") for line in listing.splitlines()):
            if options.names and case not in options.names:
                continue
            run, seconds, cpu_seconds = measure(options.program, Path(path), variant, folder)
            score, mutants = run["mutation"], run["mutants"]
            witnesses = sum(bool(mutant["noticed_with"]) for mutant in mutants)
            print(f"| `{case}/{variant}` | {score['caught']} of {len(mutants)} | {int(10 * score['score']) / 10}% | "
                  f"{witnesses} | {score['shared_builds']} | {score['own_runs']} | {seconds:.0f} | {cpu_seconds:.0f} |",
                  flush=True)
            failures += (score["score"] < LEAST_SCORE) + disagreements(options.program, Path(path), run, options.verify)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
