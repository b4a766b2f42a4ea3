"""Prints the benchmark's tables as Markdown. docs/performance.md says what each one means."""

import argparse
import resource
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean

from bench import CASES, Bench
from large_kernel import global_kernel, local_kernel, racing_kernel
from whole_programs import REAL_PROGRAMS, cold_and_warm, cost_of, empty_caches, host_program, under_exec

LIGHT = "out-of-bounds,overflow,truncation,signedness"
GROUPS = {"Bounds": "out-of-bounds", "Light": LIGHT, "Uninitialised": "uninitialized,unwritten-output",
          "Races": "race,barrier-divergence", "All": "all"}


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row("---", *["---:"] * (len(cells) - 1))


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.1f}×"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.2f} ms"


def means(rows: Sequence[Sequence[float]]) -> list[str]:
    return [f"**{times(geometric_mean(column))}**" for column in zip(*rows)]


def launches(bench: Bench) -> None:
    heading("Kernel", "Plain", *GROUPS, "Light, `exec`", "All, `exec`")
    rows = []
    for kernel in bench.kernels:
        plain, *checked = bench.launches(kernel, ["plain", *GROUPS.values()])
        checked += [bench.launch_under_exec(kernel, checks) for checks in (LIGHT, "all")]
        rows.append([seconds / plain for seconds in checked])
        row(kernel, milliseconds(plain), *map(times, rows[-1]))
    row("Geometric mean", "", *means(rows))


def oclgrind(bench: Bench) -> None:
    heading("Kernel", "Plain", "All checks", "Oclgrind", "clcheck is faster by")
    rows = []
    for kernel in bench.kernels:
        plain, checked = bench.launches(kernel, ["plain", "all"], "small")
        simulated, remark = bench.launch_in_oclgrind(kernel, ["--uninitialized", "--data-races"]), ""
        if simulated is None:
            simulated, remark = bench.launch_in_oclgrind(kernel, ["--data-races"]), " (dies with `--uninitialized`)"
        if simulated is None:
            row(kernel, milliseconds(plain), milliseconds(checked), "dies", "")
            continue
        rows.append([simulated / checked])
        row(kernel, milliseconds(plain), milliseconds(checked), f"{simulated:.1f} s{remark}", times(rows[-1][0]))
    row("Geometric mean", "", "", "", *means(rows))


def commands(bench: Bench) -> None:
    heading("Kernel", "Small, cold", "Small, warm", "Large, warm", "Peak memory", "Light, one launch",
            "All, one launch")
    rows = []
    for kernel in bench.kernels:
        small, large = ["--variant", "small"], ["--variant", bench.size]
        cold, warm = bench.cold_command(kernel, small), bench.warm_command(kernel, small)
        light, full = (bench.warm_command(kernel, [*large, "--checks", checks]) for checks in (LIGHT, "all"))
        rows.append([run.checked_kernel / run.plain_kernel for run in (light, full)])
        row(kernel, *(f"{run.seconds:.2f} s" for run in (cold, warm, full)), f"{full.peak_bytes / 1e6:,.0f} MB",
            *map(times, rows[-1]))
    row("Geometric mean", "", "", "", "", *means(rows))


def faults(bench: Bench) -> None:
    heading("Every work-item faults", "Fixed", "Faulty", "Ratio")
    [fixed] = bench.launches("brighten", ["all"])
    [faulty] = bench.launches("brighten", ["gain=1000", "all"], faulty=True)
    row("Repeated launches", milliseconds(fixed), milliseconds(faulty), times(faulty / fixed))
    fixed, faulty = (bench.warm_command("brighten", ["--variant", variant]).checked_kernel
                     for variant in (bench.size, f"{bench.size}_faulty"))
    row("One launch", milliseconds(fixed), milliseconds(faulty), times(faulty / fixed))


def races(bench: Bench) -> None:
    heading("Under `exec`", "Fixed", "Racing", "Ratio")
    seconds = []
    for is_fixed in (True, False):
        with host_program(bench.programs, racing_kernel(is_fixed), 60) as command, empty_caches() as environment:
            seconds.append(float(cost_of(under_exec(bench.programs, command), environment, [1 - is_fixed]).output))
    row("The fastest of 60 launches", *map(milliseconds, seconds), times(seconds[1] / seconds[0]))


def generated(bench: Bench) -> None:
    heading("Kernel", "Lines", "Plain", "Under `exec`", "Ratio")
    for name, make in (("global", global_kernel), ("local", local_kernel)):
        for lines in (20, 200, 2000):
            seconds = []
            with host_program(bench.programs, make(lines, bench.seed), 1) as command:
                for whole in (command, under_exec(bench.programs, command)):
                    with empty_caches() as environment:
                        seconds.append(cost_of(whole, environment).cpu_seconds)
            row(name, f"{lines:,}", *(f"{cpu:.1f} s" for cpu in seconds), times(seconds[1] / seconds[0]))


def programs(bench: Bench) -> None:
    heading("Program", "Plain, cold", "Plain, warm", "`exec`, cold", "`exec`, warm")
    rows = []
    for name, command in REAL_PROGRAMS.items():
        try:
            plain = cold_and_warm(command)
        except RuntimeError:
            row(name, "fails on this driver", "", "", "")
            continue
        checked = cold_and_warm(under_exec(bench.programs, command))
        rows.append([slow.seconds / fast.seconds for slow, fast in zip(checked, plain)])
        row(name, *(f"{cost.seconds:.2f} s" for cost in plain), *map(times, rows[-1]))
    row("Geometric mean", "", "", *means(rows))


def scaling(bench: Bench) -> None:
    heading("Stencil on", "Whole command", "Checked launch", "Peak memory")
    before = None
    for side in (819, 2590, 8192):
        run = bench.warm_command("stencil", ["--variant", bench.size, "--set", f"n={side}"])
        figures = (run.seconds, run.checked_kernel, run.peak_bytes)
        cells = [f"{run.seconds:.2f} s", milliseconds(run.checked_kernel), f"{run.peak_bytes / 1e6:,.0f} MB"]
        if before is not None:
            cells = [f"{cell} ({times(now / then)})" for cell, now, then in zip(cells, figures, before)]
        row(f"{side} × {side}", *cells)
        before = figures


def overhead(bench: Bench) -> None:
    print(flush=True)
    subprocess.run([bench.programs / "launch_overhead"], check=True)


def calls(bench: Bench) -> None:
    print(flush=True)
    subprocess.run([bench.programs / "call_overhead"], check=True)


TABLES: dict[str, Callable[[Bench], None]] = {
    table.__name__: table
    for table in (launches, oclgrind, commands, generated, programs, faults, races, scaling, overhead, calls)}


def main() -> None:
    kernels = sorted(case.stem for case in CASES.glob("*.toml"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(TABLES)}; by default all")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--kernel", action="append", choices=kernels, help="only this kernel; may be repeated")
    parser.add_argument("--repeats", type=int, default=7, help="launches of which the fastest counts")
    parser.add_argument("--seed", type=int, default=1, help="of the generated kernels")
    parser.add_argument("--programs", type=Path, default=Path("build/bin"), help="the folder that holds clcheck")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"there is no table {unknown.pop()}")
    # PoCL keeps the private arrays of a whole group on one thread's stack.
    resource.setrlimit(resource.RLIMIT_STACK, (256 << 20, resource.getrlimit(resource.RLIMIT_STACK)[1]))
    bench = Bench(options.programs.resolve(), options.device, options.device, options.kernel or kernels,
                  options.repeats, options.seed)
    for name in options.tables or TABLES:
        TABLES[name](bench)


if __name__ == "__main__":
    main()
