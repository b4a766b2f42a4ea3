"""Runs clcheck and the launch timer on the benchmark's cases, and reads what they say."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

CASES = Path(__file__).parent / "cases"


@dataclass(frozen=True)
class Command:
    """The cost of one whole `clcheck run`."""

    seconds: float
    peak_bytes: int
    plain_kernel: float
    checked_kernel: float


@dataclass(frozen=True)
class Bench:
    programs: Path
    device: str
    size: str  # The variant of each case that suits the device.
    kernels: Sequence[str]
    repeats: int
    seed: int

    def _timer(self, device: str, kernel: str, variant: str, repeats: int) -> list[str]:
        return [str(self.programs / "time_launches"), device, str(CASES / f"{kernel}.toml"), variant, str(repeats)]

    def launches(self, kernel: str, modes: Sequence[str], variant: str = "", faulty: bool = False) -> list[float]:
        """The seconds of a launch in each mode: `plain`, or a list of checks. `PARAM=VALUE` is no mode."""
        command = self._timer(self.device, kernel, variant or self.size, self.repeats) + list(modes)
        lines = [line.split() for line in subprocess.check_output(command, text=True).splitlines()]
        for mode, _, findings in lines:
            if mode != "plain" and (findings != "0") != faulty:
                raise RuntimeError(f"{kernel} has {findings} findings with the checks {mode}")
        return [float(seconds) for _, seconds, _ in lines]

    def launch_under_exec(self, kernel: str, checks: str) -> float:
        command = [str(self.programs / "clcheck"), "exec", "--checks", checks, "--"]
        command += self._timer(self.device, kernel, self.size, self.repeats) + ["plain"]
        return float(subprocess.run(command, text=True, capture_output=True, check=True).stdout.split()[1])

    def launch_in_oclgrind(self, kernel: str, options: Sequence[str]) -> float | None:
        """None when Oclgrind gives up."""
        command = ["oclgrind", *options, *self._timer("0", kernel, "small", 1), "plain"]
        result = subprocess.run(command, text=True, capture_output=True)
        has_died = result.returncode != 0 or "FATAL ERROR" in result.stderr
        return None if has_died else float(result.stdout.split()[1])

    def command(self, kernel: str, options: Sequence[str], environment: Mapping[str, str] = os.environ) -> Command:
        with tempfile.TemporaryDirectory() as folder:
            results = Path(folder) / "results.json"
            words = [str(self.programs / "clcheck"), "run", str(CASES / f"{kernel}.toml"), "--device", self.device]
            start = time.perf_counter()
            child = subprocess.Popen([*words, "--json", str(results), *options], env=environment,
                                     stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            if status != 0:
                raise RuntimeError(f"clcheck run failed on {kernel}")
            timings = json.loads(results.read_text())["runs"][0]["seconds"]
        return Command(seconds, usage.ru_maxrss * 1024, timings["plain_kernel"], timings["checked_kernel"])

    def cold_command(self, kernel: str, options: Sequence[str]) -> Command:
        with tempfile.TemporaryDirectory() as folder:
            caches = {name: f"{folder}/{name}" for name in ("CLCHECK_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH")}
            return self.command(kernel, options, {**os.environ, **caches})

    def warm_command(self, kernel: str, options: Sequence[str]) -> Command:
        """The best of each figure over a few runs; the first run fills the caches."""
        runs = [self.command(kernel, options) for _ in range(4)][1:]
        return Command(min(run.seconds for run in runs), min(run.peak_bytes for run in runs),
                       min(run.plain_kernel for run in runs), min(run.checked_kernel for run in runs))
