"""Finds the arrays whose comparison has raised an exception. It takes them from the frames, and patches nothing."""

from __future__ import annotations

import ast
import traceback
from collections.abc import Iterator
from types import FrameType
from typing import Any

import numpy as np

from ._assertion import Assertion, Unknown
from ._comparison import ALLCLOSE_ATOL, ALLCLOSE_RTOL, Comparison, on_host

# Scaling their operand scales their result alike.
_MAGNITUDES = frozenset(("abs", "absolute", "fabs", "norm"))
_MEASURES = _MAGNITUDES | {"amax", "flatten", "float", "max", "mean", "ravel", "sum"}


def explain(failure: BaseException) -> str:
    """Makes a `mismatch` finding if data from a buffer has failed a comparison. Gives a remark for the user, if any."""
    frames = list(traceback.walk_tb(failure.__traceback__))
    own = [index for index, (frame, _) in enumerate(frames) if not _is_test_library(frame)]
    if not own:
        return ""
    frame, line = frames[own[-1]]
    try:
        inner = (comparison for called, _ in frames[: own[-1]: -1] for comparison in _of_numpy_testing(called))
        comparisons = [next(inner, None)]
        if comparisons[0] is None:
            assertion = Assertion(frame, line)
            comparisons = list(_of_condition(assertion, assertion.condition))
        for comparison in comparisons:
            if comparison is not None:
                remark = comparison.explain(frame.f_code.co_filename, line)
                if remark:
                    return remark
    except Exception:
        # The values are the test's and can do anything. Its own failure is reported in any case.
        pass
    return ""


def _is_test_library(frame: FrameType) -> bool:
    module = str(frame.f_globals.get("__name__"))
    return module.startswith(("numpy.testing", "numpy.ma.testutils", "unittest.")) or module == "contextlib"


def _of_numpy_testing(frame: FrameType) -> Iterator[Comparison]:
    name, values = frame.f_code.co_name, frame.f_locals
    if name == "assert_allclose":
        limits = {"rtol": float(values["rtol"]), "atol": float(values["atol"])}
    elif name == "assert_array_almost_equal":
        limits = {"atol": float(np.nextafter(1.5 * 10.0 ** -values["decimal"], 0))}
    elif name in ("assert_array_almost_equal_nulp", "assert_array_max_ulp"):
        limits = {"ulp": int(values.get("nulp", values.get("maxulp", 0)))}
    elif name == "assert_array_equal":
        limits = {}
    else:
        return
    first, second = (on_host(values[parameter]) for parameter in frame.f_code.co_varnames[:2])
    yield Comparison(first, second, **limits)  # type: ignore[arg-type]


def _of_condition(assertion: Assertion, node: ast.expr) -> Iterator[Comparison]:
    """The comparisons that must all hold for the condition to be true."""
    node = assertion.definition(node)
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        for part in node.values:
            try:
                yield from _of_condition(assertion, part)
            except Unknown:
                continue
    elif isinstance(node, ast.Compare) and len(node.ops) == 1:
        yield from _of_relation(assertion, node.left, node.ops[0], node.comparators[0])
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        name, operands = assertion.as_library_call(node.operand)
        relation = operands[0] if name == "any" else None
        opposites: dict[type, ast.cmpop] = {ast.NotEq: ast.Eq(), ast.Gt: ast.LtE(), ast.GtE: ast.Lt()}
        if isinstance(relation, ast.Compare) and len(relation.ops) == 1 and type(relation.ops[0]) in opposites:
            yield from _of_relation(assertion, relation.left, opposites[type(relation.ops[0])], relation.comparators[0])
    elif isinstance(node, ast.Call):
        name, operands = assertion.as_library_call(node)
        if name in ("all", "alltrue", "bool"):
            yield from _of_condition(assertion, operands[0])
        elif name in ("allclose", "isclose", "array_equal", "array_equiv"):
            given = dict(zip(("a", "b", "rtol", "atol"), operands))
            given.update({word.arg: word.value for word in node.keywords if word.arg})
            values = {word: assertion.value(value) for word, value in given.items()}
            limits = values.get("rtol", ALLCLOSE_RTOL), values.get("atol", ALLCLOSE_ATOL)
            rtol, atol = map(float, limits if name.endswith("close") else (0, 0))
            yield Comparison(on_host(values["a"]), on_host(values["b"]), rtol, atol)


def _of_relation(assertion: Assertion, left: ast.expr, relation: ast.cmpop, right: ast.expr) -> Iterator[Comparison]:
    if isinstance(relation, (ast.Gt, ast.GtE)):
        left, right = right, left
    elif not isinstance(relation, (ast.Eq, ast.Lt, ast.LtE)):
        return
    first, second = assertion.value(left), assertion.value(right)
    difference = _measured_difference(assertion, left, has_magnitude=False)
    if difference is not None:
        if np.ndim(second) == 0 and not (isinstance(relation, ast.Eq) and second != 0):
            sides = on_host(assertion.value(difference.left)), on_host(assertion.value(difference.right))
            yield from _within_bound(*sides, measured=float(np.max(first)), bound=float(second))
    elif isinstance(relation, ast.Eq):
        yield _of_equality(first, second)


def _of_equality(first: Any, second: Any) -> Comparison:
    for data, other in (first, second), (second, first):
        if type(other).__module__.startswith("_pytest.") and hasattr(other, "expected"):
            # The limit of pytest.approx is the larger of the two, so their sum blames nothing that it accepts.
            rtol = other.rel if other.rel is not None else 1e-6 if other.abs is None else 0
            return Comparison(on_host(data), on_host(other.expected), rtol, 1e-12 if other.abs is None else other.abs)
    return Comparison(on_host(first), on_host(second))


def _measured_difference(assertion: Assertion, node: ast.expr, has_magnitude: bool) -> ast.BinOp | None:
    """The subtraction in such an expression as `norm(a - b) / norm(b)` or `abs(a - b).max()`."""
    node = assertion.definition(node)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        return node if has_magnitude else None
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) and np.ndim(assertion.value(node.right)) == 0:
        return _measured_difference(assertion, node.left, has_magnitude)
    name, operands = assertion.as_library_call(node)
    if name in _MEASURES and operands:
        return _measured_difference(assertion, operands[0], has_magnitude or name in _MAGNITUDES)
    return None


def _within_bound(first: Any, second: Any, measured: float, bound: float) -> Iterator[Comparison]:
    """An element's limit is what the largest error would be if all were scaled down to meet the bound."""
    if not measured < bound:
        with np.errstate(all="ignore"):
            common = np.result_type(first, second, np.float64)
            limit = np.abs(np.subtract(first, second, dtype=common)).max() / measured * bound
        yield Comparison(first, second, atol=float(np.nextafter(limit if np.isfinite(limit) else bound, 0)))
