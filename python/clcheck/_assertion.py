"""The condition of the statement at which a frame has failed, with the values of its parts."""

from __future__ import annotations

import ast
import copy
import inspect
from collections import defaultdict
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from . import _temporary_reads
from ._comparison import is_device_array
from ._source import has_line, module_of, names_in, names_in_clean_ups, places_changed_by, places_in, text_of

# These give the same again and change nothing, if they are NumPy's, pyopencl's or Python's own.
_REPEATABLE = frozenset(
    "abs absolute all allclose amax any arange array array_equal asarray ascontiguousarray astype bool conj copy "
    "cumsum dot fabs flatten float get int isclose item len list matmul max mean norm ones ones_like ravel reshape "
    "sort sqrt sum tolist transpose zeros zeros_like".split()
)

_UNITTEST_RELATIONS: dict[str, ast.cmpop] = {
    "assertEqual": ast.Eq(),
    "assertListEqual": ast.Eq(),
    "assertSequenceEqual": ast.Eq(),
    "assertLess": ast.Lt(),
    "assertLessEqual": ast.LtE(),
    "assertGreater": ast.Gt(),
    "assertGreaterEqual": ast.GtE(),
}


class Unknown(Exception):
    """The value was not kept and computing it again could have an effect, or it may have changed."""


class Assertion:
    def __init__(self, frame: FrameType | None, scope: dict[str, Any], variables: dict[str, Any]) -> None:
        self.frame = frame
        self.statement: ast.stmt = ast.Pass()
        self.condition: ast.expr = ast.Constant(None)
        self._globals, self._locals = scope, dict(variables)
        self._before: list[ast.stmt] = []
        self._kept: dict[ast.AST, Any] = {}
        # What has run since the failure may have changed these objects, or what these names lead to.
        self._changed: set[str] = set()
        self._rebound: set[str] = set()

    @classmethod
    def at(cls, frame: FrameType, line: int) -> Assertion:
        self = cls(frame, frame.f_globals, frame.f_locals)
        source = text_of(frame.f_code.co_filename, frame.f_globals)
        module = ast.parse(source)
        *self._before, self.statement = _statements_up_to(module, line)
        self._changed, self._rebound = (
            {name for name in names if name in self._locals and not isinstance(self._locals[name], ModuleType)}
            for names in names_in_clean_ups(module, line)
        )
        self.condition = _condition_of(self.statement)
        if isinstance(self.statement, ast.Assert) and "@pytest_ar" in self._globals:
            self.condition = self._with_kept_values(self.statement, source)
        return self

    def inside(self, call: ast.Call) -> Assertion:
        """The condition that a helper returns, for the values that this call gives it."""
        given = self.value(call.func)
        function = getattr(given, "__func__", given)
        if not isinstance(function, FunctionType) or function.__closure__ or hasattr(function, "__wrapped__"):
            raise Unknown
        keywords = {str(word.arg): self.value(word.value) for word in call.keywords}
        bound = inspect.signature(given).bind(*map(self.value, call.args), **keywords)
        bound.apply_defaults()
        inner = Assertion(None, function.__globals__, bound.arguments)
        code = function.__code__
        if given is not function:
            inner._locals[code.co_varnames[0]] = given.__self__
        for node in ast.walk(module_of(code.co_filename)):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                if min(part.lineno for part in (node, *node.decorator_list)) == code.co_firstlineno:
                    inner._follow(node)
        return inner

    def _follow(self, helper: ast.FunctionDef) -> None:
        *steps, last = helper.body[ast.get_docstring(helper) is not None:]
        assignments = [step for step in steps if isinstance(step, ast.Assign) and isinstance(step.targets[0], ast.Name)]
        if isinstance(last, ast.Return) and last.value and assignments == steps:
            for step in assignments:
                self._locals[ast.unparse(step.targets[0])] = self.value(step.value)
            self._before, self.condition = steps, last.value
            return
        # Which way it took is not known. But for integers, a helper that has `a == b` has no tolerance.
        integers = {name for name, value in self._locals.items()
                    if isinstance(value, np.ndarray) and value.dtype.kind in "iu"} - names_in(helper, ast.Store)
        relations = [node for node in ast.walk(helper) if isinstance(node, (ast.Compare, ast.BinOp))
                     and len(integers & {ast.unparse(part) for part in ast.iter_child_nodes(node)}) == 2]
        if len(relations) == 1 and isinstance(relations[0], ast.Compare) and isinstance(relations[0].ops[0], ast.Eq):
            self.condition = relations[0]

    def require_unchanged(self, node: ast.expr) -> None:
        if names_in(node) & self._changed:
            raise Unknown

    def value(self, node: ast.expr) -> Any:
        if node in self._kept:
            if isinstance(self._kept[node], np.ndarray):
                self.require_unchanged(node)
            return self._kept[node]
        node = self._with_temporary_read(node)
        if names_in(node) & (self._changed | self._rebound):
            raise Unknown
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
        if not isinstance(node, ast.Call) or _temporary_reads.result_of(node, self.frame) is not None:
            return "", []
        function = self.value(node.func)
        owner = getattr(function, "__self__", None)
        is_of_array = isinstance(owner, (np.ndarray, np.generic)) or is_device_array(owner)
        if isinstance(node.func, ast.Attribute) and is_of_array:
            return node.func.attr, [node.func.value, *node.args]
        package = "numpy" if isinstance(function, np.ufunc) else str(getattr(function, "__module__", "")).split(".")[0]
        is_known = package in ("builtins", "numpy", "scipy") and (owner is None or isinstance(owner, ModuleType))
        return (function.__name__, node.args) if is_known else ("", [])

    def assignment(self, node: ast.expr) -> ast.Assign | None:
        """The statement of this block that has last set the variable."""
        for statement in reversed(self._before):
            if isinstance(node, ast.Name) and node.id in names_in(statement, ast.Store):
                is_plain = isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == node.id
                return statement if is_plain and isinstance(statement, ast.Assign) else None
        return None

    def definition(self, node: ast.expr) -> ast.expr:
        """What a variable was computed from just before, if that still gives its value. Otherwise the node itself."""
        assignment = self.assignment(node)
        if assignment is None:
            return node
        since = self._before[self._before.index(assignment):]
        if any(places_changed_by(statement) & places_in(assignment.value) for statement in since):
            return node
        try:
            return assignment.value if are_equal(self.value(assignment.value), self.value(node)) else node
        except (Unknown, TypeError):
            return node

    def _with_temporary_read(self, node: Any) -> Any:
        """A copy with a variable in place of the `get` whose result was kept."""
        if isinstance(node, list):
            return [self._with_temporary_read(part) for part in node]
        if not isinstance(node, ast.AST):
            return node
        if (result := _temporary_reads.result_of(node, self.frame)) is not None:
            self._locals["@read"] = result
            return ast.Name("@read", ast.Load())
        changed = copy.copy(node)
        vars(changed).update({name: self._with_temporary_read(part) for name, part in ast.iter_fields(node)})
        return changed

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


def are_equal(first: Any, second: Any) -> bool:
    first, second = np.asarray(first), np.asarray(second)
    return first.shape == second.shape and bool(np.all((first == second) | (first != first) & (second != second)))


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
        if _is_check(statement) and has_line(statement, line)
    ]
    if len(found) != 1:
        raise Unknown
    return found[0]


def _is_check(node: Any) -> bool:
    if isinstance(node, ast.If):
        return not node.orelse and isinstance(node.body[-1], ast.Raise)
    return isinstance(node, ast.Assert) or isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)


def _condition_of(check: Any) -> ast.expr:
    """A call that is none of unittest's stands for itself."""
    if isinstance(check, ast.If):
        return _negated(check.test)
    if isinstance(check, ast.Assert):
        return check.test
    call: ast.Call = check.value
    method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
    if method in _UNITTEST_RELATIONS and len(call.args) >= 2:
        return ast.Compare(call.args[0], [_UNITTEST_RELATIONS[method]], [call.args[1]])
    if method in ("assertTrue", "assert_", "assertFalse") and call.args:
        return _negated(call.args[0]) if method == "assertFalse" else call.args[0]
    return call
