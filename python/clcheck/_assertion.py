"""The condition of the statement at which a frame has failed, with the values of its parts."""

from __future__ import annotations

import ast
import linecache
from collections import defaultdict
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from ._comparison import is_device_array

# These give the same again and change nothing, if they are NumPy's, pyopencl's or Python's own.
_REPEATABLE = frozenset(
    "abs absolute all allclose amax any arange array array_equal asarray astype conj cumsum dot fabs flatten float get "
    "isclose len matmul max mean norm ones ones_like ravel reshape sort sqrt sum transpose zeros zeros_like".split()
)


class Unknown(Exception):
    """The value was not kept, and computing it again could have an effect."""


class Assertion:
    def __init__(self, frame: FrameType, line: int) -> None:
        self._globals, self._locals = frame.f_globals, dict(frame.f_locals)
        self._kept: dict[ast.AST, Any] = {}
        source = "".join(linecache.getlines(frame.f_code.co_filename, frame.f_globals))
        *self._before, statement = _statements_up_to(ast.parse(source), line)
        self.condition = _condition_of(statement)
        if isinstance(statement, ast.Assert) and "@pytest_ar" in self._globals:
            self.condition = self._with_kept_values(statement, source)

    def value(self, node: ast.expr) -> Any:
        if node in self._kept:
            return self._kept[node]
        for part in ast.walk(node):
            if isinstance(part, (ast.Await, ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.comprehension)):
                raise Unknown
            if isinstance(part, ast.Call) and not self._is_repeatable(part):
                raise Unknown
        code = compile(ast.fix_missing_locations(ast.Expression(node)), "<assertion>", "eval")
        with np.errstate(all="ignore"):
            return eval(code, self._globals, self._locals)

    def as_library_call(self, node: ast.expr) -> tuple[str, list[ast.expr]]:
        """The name and operands of a call to NumPy, a pyopencl array or a builtin; a method's object comes first."""
        if not isinstance(node, ast.Call):
            return "", []
        function = self.value(node.func)
        owner = getattr(function, "__self__", None)
        is_of_array = isinstance(owner, (np.ndarray, np.generic)) or is_device_array(owner)
        if isinstance(node.func, ast.Attribute) and is_of_array:
            return node.func.attr, [node.func.value, *node.args]
        package = "numpy" if isinstance(function, np.ufunc) else str(getattr(function, "__module__", "")).split(".")[0]
        is_known = package in ("builtins", "numpy", "scipy") and (owner is None or isinstance(owner, ModuleType))
        return (function.__name__, node.args) if is_known else ("", [])

    def definition(self, node: ast.expr) -> ast.expr:
        """What a variable was computed from just before, if that still gives its value. Otherwise the node itself."""
        if not isinstance(node, ast.Name):
            return node
        changed: set[str] = set()
        for statement in reversed(self._before):
            changed |= _names_in(statement, ast.Store)
            if node.id in changed:
                if not isinstance(statement, ast.Assign) or changed & _names_in(statement.value, ast.Load):
                    break
                try:
                    is_same = np.array_equal(self.value(statement.value), self.value(node), equal_nan=True)
                except (Unknown, TypeError):
                    break
                return statement.value if is_same else node
        return node

    def _is_repeatable(self, call: ast.Call) -> bool:
        name, _ = self.as_library_call(call)
        is_in_place = name == "sort" and isinstance(getattr(self.value(call.func), "__self__", None), np.ndarray)
        return name in _REPEATABLE and not is_in_place and all(word.arg not in ("out", "ary") for word in call.keywords)

    def _with_kept_values(self, statement: ast.Assert, source: str) -> ast.expr:
        """pytest keeps each part's value in a variable of its own. Rewriting the statement again tells which."""
        from _pytest.assertion.rewrite import rewrite_asserts

        if any(isinstance(part, ast.Or) for part in ast.walk(statement.test)):
            raise Unknown
        module = ast.Module([statement], [])
        rewrite_asserts(module, source.encode())
        definitions = defaultdict(list)
        for part in ast.walk(module):
            if isinstance(part, ast.Assign) and len(part.targets) == 1 and isinstance(part.targets[0], ast.Name):
                if not (isinstance(part.value, ast.Constant) and part.value.value is None):
                    definitions[part.targets[0].id].append(part.value)
        kept, variables = self._kept, self._locals

        class Expansion(ast.NodeTransformer):
            def visit_Name(self, name: ast.Name) -> ast.expr:
                if name.id not in definitions or not name.id.startswith("@"):
                    return name
                values = [self.visit(value) for value in definitions[name.id]]
                whole: ast.expr = values[0] if len(values) == 1 else ast.BoolOp(ast.And(), values)
                kept[whole] = variables.get(name.id)
                return whole

        test = [part for part in module.body if isinstance(part, ast.If)][-1].test
        condition: ast.expr = Expansion().visit(_negated(test))
        return condition


def _names_in(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, use)}


def _negated(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return test.operand
    return ast.UnaryOp(ast.Not(), test)


def _statements_up_to(module: ast.Module, line: int) -> list[ast.stmt]:
    """The one check on that line, after the statements of its block that come before it."""
    found = [
        block[: index + 1]
        for parent in ast.walk(module)
        for _, block in ast.iter_fields(parent)
        if isinstance(block, list)
        for index, statement in enumerate(block)
        if _is_check(statement) and statement.lineno <= line <= statement.end_lineno
    ]
    if len(found) != 1:
        raise Unknown
    return found[0]


def _is_check(node: Any) -> bool:
    if isinstance(node, ast.If):
        return not node.orelse and isinstance(node.body[-1], ast.Raise)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and node.value.args:
        return isinstance(node.value.func, ast.Attribute) and node.value.func.attr in ("assertTrue", "assert_")
    return isinstance(node, ast.Assert)


def _condition_of(check: Any) -> ast.expr:
    if isinstance(check, ast.If):
        return _negated(check.test)
    condition: ast.expr = check.test if isinstance(check, ast.Assert) else check.value.args[0]
    return condition
