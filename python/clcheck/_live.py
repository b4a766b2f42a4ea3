"""Shows the findings of a script or a notebook as they come."""

from __future__ import annotations

import atexit
import os
import sys
import threading
from typing import Any

from ._findings import Findings
from ._session import Error, Session, is_under_fix

_SECONDS_BETWEEN_LOOKS = 0.05


def explain_failure(failure: BaseException | None) -> int:
    """Hands a failed NumPy comparison to the layer, and gives the number of its sides that got a finding."""
    if not isinstance(failure, AssertionError) or "numpy" not in sys.modules:
        return 0
    # `fix` would take it for an expectation, and then demand that a repaired run meet one.
    if is_under_fix():
        return 0
    from ._failed_comparison import explain

    return explain(failure)


def remark_on(sides: int) -> str:
    note = "note: both sides hold data from a buffer, so each is compared with the other; one of them may well be right"
    return f"{note}\n" if sides == 2 else ""


class LiveDisplay:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._process = os.getpid()
        self._shown: set[str] = set()
        self._lock = threading.RLock()
        self._is_over = threading.Event()
        self._shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        session.look = self._look
        atexit.register(self._end)
        if self._shell is not None:
            self._shell.events.register("post_run_cell", self._end_cell)
        threading.Thread(target=self._watch, name="clcheck", daemon=True).start()

    def _look(self, is_passing: bool = False) -> None:
        # The parent of a fork shows the child's findings too.
        if os.getpid() != self._process:
            return
        with self._lock:
            news = self._session.take("told", is_passing=is_passing)
            unseen = Findings(finding for finding in news.findings if finding.site not in self._shown)
            self._shown.update(finding.site for finding in unseen)
            if unseen and hasattr(self._shell, "kernel"):
                sys.modules["IPython"].display.display(unseen)
            elif unseen:
                _tell(news.text if len(unseen) == len(news.findings) else f"{unseen}\n\n")

    def _watch(self) -> None:
        try:
            while not self._is_over.wait(_SECONDS_BETWEEN_LOOKS):
                self._look(is_passing=True)
        except Error as error:
            _tell(f"clcheck: error: {error}\n")

    def _look_after(self, failure: BaseException | None) -> None:
        remark = remark_on(explain_failure(failure))
        self._look()
        _tell(remark)

    def _end_cell(self, result: Any) -> None:
        with self._lock:
            self._look_after(getattr(result, "error_in_exec", None))
            # A cell that is run again shows its faults again.
            self._shown.clear()

    def _end(self) -> None:
        if os.getpid() != self._process:
            return
        self._is_over.set()
        failure = None if self._shell else getattr(sys, "last_value", None)
        try:
            with self._lock:
                self._look_after(failure)
                _tell(self._session.end(status=int(failure is not None), lists_warnings=False, may_be_idle=False)[0])
        except Error as error:
            _tell(f"clcheck: error: {error}\n")


def _tell(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)
