#!/usr/bin/env python3
"""Prints how many inputs a second `clcheck explore` runs on a small case, for each sort of reference."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

CLCHECK = Path(__file__).resolve().parent.parent / "build" / "bin" / "clcheck"
SECONDS = 10

CASE = """source = "twice.cl"
global = "round_up(n, 16)"
local = 16
params = { n = { value = 64, range = [1, 1024] } }
args = { src = { shape = "n" }, dst = { shape = "n", role = "out" }, n = "n" }
"""
KERNEL = """kernel void twice(global const float* src, global float* dst, int n) {
    int i = get_global_id(0);
    if (i < n) dst[i] = %s;
}
"""
REFERENCES = {
    "sum.cl": KERNEL % "src[i] + src[i]",
    "twice.cpp": """#include <clcheck/reference.hpp>
void reference(clcheck::Args& args) {
    const auto src = args.input<float>("src");
    const auto dst = args.output<float>("dst");
    for (int i = 0; i < args.scalar<int>("n"); ++i) dst[i] = 2 * src[i];
}
""",
    "twice.py": "def reference(args):\n    args.output('dst')[...] = 2 * args.input('src')\n",
}


def rate_with(reference: str, folder: Path) -> float:
    """Without the builds, which come before the search's clock starts."""
    (folder / "case.toml").write_text(CASE + (f'reference = "{reference}"\n' if reference else ""))
    subprocess.run([str(CLCHECK), "explore", "case.toml", "--trials", "1000000", "--budget", str(SECONDS),
                    "--json", "found.json", *sys.argv[1:]], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    search = json.loads((folder / "found.json").read_text())["runs"][0]["search"]
    return float(search["inputs"] / search["seconds"])


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in {"twice.cl": KERNEL % "2 * src[i]", **REFERENCES}.items():
            (folder / file).write_text(text)
        print("| Reference | Inputs a second |\n| --- | --- |")
        for reference in ("", *REFERENCES):
            print(f"| {reference or 'none'} | {rate_with(reference, folder):,.0f} |", flush=True)


if __name__ == "__main__":
    main()
