"""Remembers the last of NumPy's comparisons that was false, whose arrays are gone when a helper has returned False."""

from __future__ import annotations

import functools
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any


@dataclass
class FalseComparison:
    name: str
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    lines: dict[FrameType, int]  # Where each caller was.


last: FalseComparison | None = None


def forget() -> None:
    global last
    last = None


def watch() -> Callable[[], None]:
    """Wraps the functions, if NumPy is installed, and gives what undoes that."""
    try:
        import numpy as np
    except ImportError:
        return forget
    originals = {name: getattr(np, name) for name in ("allclose", "isclose", "array_equal", "array_equiv")}
    vars(np).update({name: _watched(name, function) for name, function in originals.items()})
    return lambda: vars(np).update(originals)


def _watched(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    import numpy as np

    @functools.wraps(function)
    def compare(*arguments: Any, **keywords: Any) -> Any:
        global last
        __tracebackhide__ = True
        result = function(*arguments, **keywords)
        is_false = isinstance(result, (bool, np.bool_, np.ndarray)) and not np.all(result)
        last = FalseComparison(name, arguments, keywords, dict(traceback.walk_stack(sys._getframe(1)))) if is_false else None
        return result

    return compare
