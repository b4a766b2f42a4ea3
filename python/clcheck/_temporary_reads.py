"""Keeps the last result of pyopencl's `get` that no variable takes, as in `launch().get().astype(float)`."""

from __future__ import annotations

import ast
import functools
import linecache
import re
import sys
from types import CodeType, FrameType
from typing import Any

# The program cannot tell that such a result lives on. It could if it had it itself, for example by `resize`.
_TEMPORARY = re.compile(r"\.get\(\)(\[|\s*-|\.(astype|copy|flatten|tolist)\()")

_last: dict[tuple[int, CodeType, int], Any] = {}
_is_watching = False


def watch() -> None:
    global _is_watching
    array_type = getattr(sys.modules.get("pyopencl.array"), "Array", None)
    if _is_watching or array_type is None:
        return
    _is_watching = True
    original = array_type.get

    @functools.wraps(original)
    def get(*arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True  # noqa: F841
        result = original(*arguments, **keywords)
        caller = sys._getframe(1)
        text = linecache.getline(caller.f_code.co_filename, caller.f_lineno)
        if text.count(".get(") == 1 and _TEMPORARY.search(text):
            forget()
            _last[id(caller), caller.f_code, caller.f_lineno] = result
        return result

    # The layer passes over generated code when it looks for the place of a call.
    get.__code__ = get.__code__.replace(co_filename="<clcheck>")
    array_type.get = get


def forget() -> None:
    _last.clear()


def result_of(node: ast.AST, frame: FrameType | None) -> Any:
    """None unless the node is that call."""
    is_get = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "get"
    return _last.get((id(frame), frame.f_code, getattr(node, "lineno", 0))) if is_get and frame else None
