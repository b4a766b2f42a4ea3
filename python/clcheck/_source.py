"""Questions about the text of a test."""

from __future__ import annotations

import ast
import linecache
from typing import Any


def text_of(file: str, variables: dict[str, Any] | None = None) -> str:
    return "".join(linecache.getlines(file, variables))


def module_of(file: str) -> ast.Module:
    return ast.parse(text_of(file))


def has_line(statement: ast.stmt, line: int) -> bool:
    return statement.lineno <= line <= (statement.end_lineno or statement.lineno)


def names_in(node: ast.AST, use: type[ast.expr_context] = ast.expr_context) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, use)}


def places_in(node: ast.AST) -> set[str]:
    """Its variables and attributes, such as `self` and `self.data`."""
    return {ast.unparse(part) for part in ast.walk(node) if isinstance(part, (ast.Name, ast.Attribute))}


def places_changed_by(statement: ast.stmt) -> set[str]:
    """Those that it assigns, also in part, and those whose method it calls for its effect."""
    changed: list[ast.expr] = []
    for part in ast.walk(statement):
        if isinstance(part, (ast.Name, ast.Attribute, ast.Subscript)) and not isinstance(part.ctx, ast.Load):
            changed.append(part.value if isinstance(part, ast.Subscript) else part)
        elif isinstance(part, ast.Expr) and isinstance(part.value, ast.Call):
            method = part.value.func
            if isinstance(method, ast.Attribute) and not method.attr.startswith("assert"):
                changed.append(method.value)
    return {ast.unparse(place) for place in changed}


def names_in_clean_ups(module: ast.Module, line: int) -> tuple[set[str], set[str]]:
    """Those in the `finally` and `except` blocks around the line, and those in the `with` items around it."""
    in_blocks: set[str] = set()
    in_items: set[str] = set()
    for node in ast.walk(module):
        if isinstance(node, ast.Try) and not any(has_line(statement, line) for statement in node.finalbody):
            handlers = node.handlers if any(has_line(statement, line) for statement in node.body) else []
            if has_line(node, line):
                in_blocks.update(*(names_in(part) for part in (*node.finalbody, *handlers)))
        elif isinstance(node, (ast.With, ast.AsyncWith)) and has_line(node, line):
            managers = [item.context_expr for item in node.items]
            in_items.update(*(names_in(manager) for manager in managers if not _is_subtest(manager)))
    return in_blocks, in_items


def _is_subtest(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "subTest"
