"""Checks the OpenCL kernels and calls of a script, a notebook or a pytest suite."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any

from . import _layer, _session
from ._findings import Finding, Findings
from ._session import Error

__all__ = ["Error", "Finding", "Findings", "enable", "expect", "findings"]

# Under `clcheck exec`, this import does what including <clcheck/expect.h> does.
_layer.keep_lineages()


def enable(
    *,
    checks: str | None = None,
    suppressions: Iterable[str | os.PathLike[str]] | str | os.PathLike[str] = (),
    loader: str | None = None,
    json: str | os.PathLike[str] | None = None,
    html: str | os.PathLike[str] | None = None,
) -> None:
    """Checks this process from now on, and shows findings as they come. Call it before the first OpenCL call.

    The arguments are the options of `clcheck exec`. Nothing happens if the process is being checked already.
    """
    from ._live import LiveDisplay

    if _session.current is None:
        files = [suppressions] if isinstance(suppressions, (str, os.PathLike)) else suppressions
        given = [("checks", checks), ("loader", loader), ("json", json), ("html", html)]
        options = [f"--{name}={os.fspath(value)}" for name, value in given if value is not None]
        options += [f"--suppressions={os.fspath(file)}" for file in files]
        LiveDisplay(_session.start(options, [sys.argv[0] or "python", *sys.argv[1:]]))


def expect(actual: Any, expected: Any, *, rtol: float | None = None, atol: float | None = None) -> bool:
    """Says what data from a buffer should be, and returns whether it is. A difference becomes a `mismatch` finding.

    Both may be NumPy or pyopencl arrays. The tolerances and their defaults are those of `numpy.allclose`, except that
    integers must be equal if neither is given.
    """
    from ._comparison import Comparison

    caller = sys._getframe(1)
    comparison = Comparison.of_expectation(actual, expected, rtol, atol)
    if comparison.holds():
        comparison.count_as_met()
        return True
    if not comparison.report(caller.f_code.co_filename, caller.f_lineno):
        warnings.warn(
            "the data is not as expected, but clcheck is not running, or has seen no OpenCL call; "
            "use pytest --clcheck, or call clcheck.enable()",
            RuntimeWarning,
            stacklevel=2,
        )
    elif _session.current is not None:
        _session.current.look()
    return False


def findings() -> Findings:
    """Those of this process so far, and of the processes that it has started."""
    if _session.current is None:
        raise Error("clcheck is not running; call clcheck.enable() before the first OpenCL call")
    _session.current.look()
    return Findings(_session.current.findings.values())
