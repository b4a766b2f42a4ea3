#!/usr/bin/env python3
"""Times a pytest suite with and without --clcheck, with warm caches: pytest_overhead.py PYTEST-ARGUMENT..."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 3
PACKAGE = Path(__file__).resolve().parent.parent / "build" / "python"


def seconds_of(arguments: list[str]) -> tuple[float, float]:
    """On the clock, and of the processor."""
    path = os.pathsep.join(filter(None, [str(PACKAGE), os.environ.get("PYTHONPATH")]))
    start, used = time.monotonic(), sum(os.times()[2:4])
    result = subprocess.run([sys.executable, "-m", "pytest", "-q", "-p", "clcheck.pytest_plugin", *arguments],
                            env={**os.environ, "PYTHONPATH": path}, capture_output=True, text=True)
    if result.returncode > 1:
        sys.exit(result.stdout + result.stderr)
    return time.monotonic() - start, sum(os.times()[2:4]) - used


def main() -> None:
    plain, checked = sys.argv[1:], ["--clcheck", *sys.argv[1:]]
    # The first round fills the caches.
    rounds = [(seconds_of(plain), seconds_of(checked)) for _ in range(1 + ROUNDS)][1:]
    for index, name in enumerate(("wall-clock", "processor")):
        ratio = statistics.median(with_plugin[index] / without[index] for without, with_plugin in rounds)
        print(f"{name} time: {ratio:.2f} times that without --clcheck")


if __name__ == "__main__":
    main()
