"""Remembers the last of NumPy's comparisons if it found a buffer's data wrong, since only False is left of it later."""

from __future__ import annotations

import ast
import contextlib
import inspect
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from ._comparison import NUMBERS_AND_LISTS, Comparison, as_made_by_host, is_from_buffer
from ._memory import Array, root_of
from ._source import has_line, module_of


@dataclass
class _FalseComparison:
    comparison: Comparison
    # Where each caller was, from the innermost. A frame itself would keep the test's objects alive.
    lines: dict[tuple[int, CodeType], int]


_last: _FalseComparison | None = None
_is_watching = False


def watch() -> None:
    """`allclose` calls `isclose`."""
    global _is_watching
    if not _is_watching:
        _is_watching = True
        for name in "isclose", "array_equal", "array_equiv":
            _intercept(inspect.unwrap(getattr(np, name)))


def forget() -> None:
    global _last
    _last = None


def made_by(frame: FrameType, statement: ast.stmt) -> Comparison | None:
    """The comparison, if this statement of the frame made it, or a helper that needed it to be true."""
    last, caller = _last, (id(frame), frame.f_code)
    if last is None or not has_line(statement, last.lines.get(caller, 0)):
        return None
    for other, line in last.lines.items():
        if other == caller:
            break
        if not _needs_truth(other[1].co_filename, line):
            return None
    return last.comparison


def _needs_truth(file: str, line: int) -> bool:
    statements = [node for node in ast.walk(module_of(file)) if isinstance(node, ast.stmt) and has_line(node, line)]
    if not statements:
        return False
    statement = statements[-1]
    condition = statement.test if isinstance(statement, ast.If) else statement
    is_negated = any(isinstance(part, (ast.Not, ast.Invert)) for part in ast.walk(condition))
    accepts = not isinstance(statement, ast.If) or ast.unparse(statement.body[-1]) == "return True"
    return accepts != is_negated


def _intercept(function: Any) -> None:
    """Replaces its code. Another object in its place would break libraries that look NumPy's functions up in tables."""
    if not isinstance(function, FunctionType) or function.__closure__:
        return
    original = FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__)
    original.__kwdefaults__ = function.__kwdefaults__
    signature = vars(function)["__signature__"] = inspect.signature(original)

    def compare(*arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True  # noqa: F841
        forget()
        result = original(*arguments, **keywords)
        # The values are the test's and can do anything.
        with contextlib.suppress(Exception):
            if type(result) in (bool, np.bool_, np.ndarray) and not np.all(result):
                given = signature.bind(*arguments, **keywords)
                given.apply_defaults()
                _remember(given.arguments)
        return result

    def forward(*arguments: Any, _clcheck_compare: Callable[..., Any], **keywords: Any) -> Any:
        __tracebackhide__ = True  # noqa: F841
        return _clcheck_compare(*arguments, **keywords)

    function.__code__, function.__kwdefaults__ = forward.__code__, {"_clcheck_compare": compare}


def _remember(given: dict[str, Any]) -> None:
    global _last
    sides = list(given.values())[:2]
    # To hold mapped memory would keep it mapped.
    are_held = [type(side) is np.ndarray and root_of(side).flags.owndata and is_from_buffer(side) for side in sides]
    if not any(are_held):
        return
    stack = [(frame, line) for frame, line in traceback.walk_stack(sys._getframe(1))
             if frame.f_globals.get("__package__") != __package__]
    callers = [(frame, line) for frame, line in stack if not str(frame.f_globals.get("__name__")).startswith("numpy")]
    # Alone and with one number, `isclose` mostly makes a mask.
    is_alone = "rtol" in given and all(frame.f_code.co_name != "allclose" for frame, _ in stack)
    if not is_alone or np.shape(sides[0]) == np.shape(sides[1]):
        first, second = (side if is_held else _copy_of(side) for side, is_held in zip(sides, are_held))
        comparison = Comparison(first, second, float(given.get("rtol", 0)), float(given.get("atol", 0)))
        _last = _FalseComparison(comparison, {(id(frame), frame.f_code): line for frame, line in callers})


def _copy_of(value: Any) -> Array:
    if type(value) is not np.ndarray and not isinstance(value, NUMBERS_AND_LISTS):
        raise TypeError("its conversion could have an effect")
    return as_made_by_host(np.array(value))
