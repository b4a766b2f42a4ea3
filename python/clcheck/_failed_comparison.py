"""Finds the arrays whose comparison has raised an exception."""

from __future__ import annotations

import ast
import contextlib
import traceback
from collections.abc import Iterator
from types import FrameType
from typing import Any

import numpy as np

from . import _false_comparisons
from ._assertion import Assertion, Unknown, are_equal
from ._comparison import ALLCLOSE_ATOL, ALLCLOSE_RTOL, Comparison, as_made_by_host, is_from_buffer, on_host
from ._memory import Array

# Scaling their operand scales their result alike.
_MAGNITUDES = frozenset(("abs", "absolute", "fabs", "norm"))
_MEASURES = _MAGNITUDES | {"amax", "flatten", "float", "max", "mean", "ravel", "sum"}
_CONJUNCTIONS = ("all", "alltrue", "bool")
_COPIES = frozenset("array asarray ascontiguousarray astype copy flatten float int item list ravel tolist".split())


def explain(failure: BaseException) -> int:
    """Makes a `mismatch` finding if data from a buffer has failed a comparison. Gives how many sides did: 0, 1 or 2."""
    frames = list(traceback.walk_tb(failure.__traceback__))
    own = [index for index, (frame, _) in enumerate(frames) if not _is_test_library(frame)]
    sides = 0
    # The values are the test's and can do anything. Its own failure is reported in any case.
    with contextlib.suppress(Exception):
        frame, line = frames[own[-1]]
        for comparison in _of_failure(frame, line, [called for called, _ in frames[: own[-1]: -1]]):
            sides = max(sides, comparison.explain(frame.f_code.co_filename, line))
    return sides


def _of_failure(frame: FrameType, line: int, called: list[FrameType]) -> list[Comparison]:
    comparison = next((found for inner in called for found in _of_library(inner)), None)
    try:
        assertion = Assertion.at(frame, line)
    except (Unknown, SyntaxError):
        return [comparison] if comparison else []
    if comparison is None:
        return list(_of_condition(assertion, assertion.condition))
    if isinstance(assertion.condition, ast.Call):
        for operand in assertion.condition.args[:2]:
            assertion.require_unchanged(operand)
        if len(assertion.condition.args) >= 2:
            comparison.first = _origin(assertion, assertion.condition.args[0], comparison.first)
            comparison.second = _origin(assertion, assertion.condition.args[1], comparison.second)
    return [comparison]


def _is_test_library(frame: FrameType) -> bool:
    module = str(frame.f_globals.get("__name__"))
    return module.startswith(("numpy.testing", "numpy.ma.testutils", "unittest.")) or module == "contextlib"


def _of_library(frame: FrameType) -> Iterator[Comparison]:
    name, values = frame.f_code.co_name, frame.f_locals
    if name == "assert_allclose":
        limits = {"rtol": float(values["rtol"]), "atol": float(values["atol"])}
    elif name == "assert_array_almost_equal":
        limits = {"atol": float(np.nextafter(1.5 * 10.0 ** -values["decimal"], 0))}
    elif name in ("assert_array_almost_equal_nulp", "assert_array_max_ulp"):
        limits = {"ulp": int(values.get("nulp", values.get("maxulp", 0)))}
    elif name == "assert_array_equal":
        limits = {}
    elif name == "assertAlmostEqual":
        limits = {"atol": 0.5 * 10.0 ** -values["places"] if values["delta"] is None else float(values["delta"])}
    else:
        return
    first, second = [on_host(values[word]) for word in frame.f_code.co_varnames[:3] if word != "self"][:2]
    yield Comparison(first, second, **limits)  # type: ignore[arg-type]


def _of_condition(assertion: Assertion, node: ast.expr) -> Iterator[Comparison]:
    """The comparisons that must all hold for the condition to be true."""
    if remembered := _remembered(assertion, node):
        yield remembered
        return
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
        if name in _CONJUNCTIONS:
            yield from _of_condition(assertion, operands[0])
        elif name in ("allclose", "isclose", "array_equal", "array_equiv"):
            given = dict(zip(("a", "b", "rtol", "atol"), operands))
            given.update({word.arg: word.value for word in node.keywords if word.arg})
            limits = {word: float(assertion.value(given[word])) for word in ("rtol", "atol") if word in given}
            defaults = (ALLCLOSE_RTOL, ALLCLOSE_ATOL) if name.endswith("close") else (0, 0)
            rtol, atol = limits.get("rtol", defaults[0]), limits.get("atol", defaults[1])
            yield Comparison(_array(assertion, given["a"]), _array(assertion, given["b"]), rtol, atol)
        elif not name and assertion.frame is not None and _may_be_false(assertion, node):
            helper = assertion.inside(node)
            yield from _of_condition(helper, helper.condition)


def _remembered(assertion: Assertion, node: ast.expr) -> Comparison | None:
    """NumPy's last comparison, if this call or the one that set this variable has made it, and is false."""
    assignment = assertion.assignment(node)
    statement, call = (assignment, assignment.value) if assignment else (assertion.statement, node)
    if assertion.frame is None or not isinstance(call, ast.Call) or not _may_be_false(assertion, node):
        return None
    # The statement's own call has raised the failure, so its falsity is not the reason.
    if isinstance(statement, ast.Expr) and statement.value is call:
        return None
    if any(isinstance(part, (ast.Not, ast.Invert)) for part in ast.walk(call)):
        return None
    return _false_comparisons.made_by(assertion.frame, statement)


def _may_be_false(assertion: Assertion, node: ast.expr) -> bool:
    try:
        value = assertion.value(node)
    except Unknown:
        return True
    return isinstance(value, (bool, np.bool_, np.ndarray)) and not np.all(value)


def _array(assertion: Assertion, node: ast.expr) -> Array:
    return _origin(assertion, node, on_host(assertion.value(node)))


def _origin(assertion: Assertion, node: ast.expr, value: Array) -> Array:
    """The memory that was read from a buffer, if the node's value is a copy or an element of it. Else the value."""
    assignment = assertion.assignment(node)
    if isinstance(assignment.value if assignment else node, ast.BinOp) and value.flags.owndata:
        # A variable may have been the target of a read since.
        return value if assignment and assertion.definition(node) is node else as_made_by_host(value)
    if isinstance(value, np.ma.MaskedArray) or is_from_buffer(value):
        return value
    with contextlib.suppress(Unknown, TypeError, ValueError, IndexError):
        node = assertion.definition(node)
        if isinstance(node, ast.Subscript):
            index = assertion.value(node.slice)
            # With an ellipsis, one element is a view too.
            source = _array(assertion, node.value)[(*index, ...) if isinstance(index, tuple) else (index, ...)]
        else:
            name, operands = assertion.as_library_call(node)
            source = _array(assertion, operands[0]) if name in _COPIES else value
        if is_from_buffer(source) and are_equal(source.reshape(value.shape), value):
            return source.reshape(value.shape)
    return value


def _of_relation(assertion: Assertion, left: ast.expr, relation: ast.cmpop, right: ast.expr) -> Iterator[Comparison]:
    is_equality = isinstance(relation, ast.Eq)
    if isinstance(relation, (ast.Gt, ast.GtE)) or is_equality and isinstance(left, ast.Constant):
        left, right = right, left
    elif not isinstance(relation, (ast.Eq, ast.Lt, ast.LtE)):
        return
    first, second = assertion.value(left), assertion.value(right)
    difference = _measured_difference(assertion, left, has_magnitude=False)
    if difference is not None:
        if np.ndim(second) == 0 and not (is_equality and second != 0):
            sides = _array(assertion, difference.left), _array(assertion, difference.right)
            yield from _within_bound(*sides, measured=float(np.max(first)), bound=float(second))
    elif is_equality:
        yield _of_equality(assertion, left, right)


def _of_equality(assertion: Assertion, left: ast.expr, right: ast.expr) -> Comparison:
    for data, other in (left, assertion.value(right)), (right, assertion.value(left)):
        if type(other).__module__.startswith("_pytest.") and hasattr(other, "expected"):
            # The limit of pytest.approx is the larger of the two, so their sum blames nothing that it accepts.
            rtol = other.rel if other.rel is not None else 1e-6 if other.abs is None else 0
            atol = 1e-12 if other.abs is None else other.abs
            return Comparison(_array(assertion, data), on_host(other.expected), rtol, atol)
    return Comparison(_array(assertion, left), _array(assertion, right))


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
