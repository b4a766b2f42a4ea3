"""Findings as objects that display well."""

from __future__ import annotations

import html
import os
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, repr=False)
class Finding:
    """Everything that went wrong in one way at one place. `str` gives the whole diagnostic."""

    kind: str
    rule: str
    severity: str
    fails: bool
    message: str
    file: str
    line: int
    column: int
    count: int
    kernel: str
    test: str
    site: str  # Equal for repeats of one fault.
    text: str

    @property
    def headline(self) -> str:
        place = f" at {os.path.basename(self.file)}:{self.line}" if self.line else ""
        return f"{self.severity}[{self.kind}]{place}: {self.message}"

    def __repr__(self) -> str:
        return f"<{self.headline}>"

    def __str__(self) -> str:
        return self.text.rstrip()

    def _repr_html_(self) -> str:
        color = "#d32f2f" if self.severity == "error" else "#c77700"
        first, _, rest = html.escape(str(self)).partition("\n")
        style = f"border-left: 4px solid {color}; padding-left: 0.7em; white-space: pre-wrap"
        return f'<pre style="{style}"><b>{first}</b>\n{rest}</pre>'


class Findings(list[Finding]):
    """A list that displays each finding in full."""

    def __str__(self) -> str:
        return "\n\n".join(map(str, self)) or "no findings"

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return "".join(finding._repr_html_() for finding in self) or "<p>no findings</p>"
