"""This process's one session, which `clcheck attach` keeps. harness/tools/attach/serve.hpp describes the requests."""

from __future__ import annotations

import ctypes
import dataclasses
import json
import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from . import _installation
from ._findings import Finding


class Error(RuntimeError):
    """clcheck could not do its job."""


class News(NamedTuple):
    findings: list[Finding]
    text: str
    fails: bool


class Session:
    def __init__(self, options: Sequence[str], command: Sequence[str]) -> None:
        self.options = list(options)
        self.findings: dict[tuple[str, str], Finding] = {}
        # The owner of the session sets this. It takes and shows what is new.
        self.look: Callable[[], None] = lambda: None
        self._client = _load_client()
        words = [os.fsencode(word) for word in (*options, "--", *command)]
        start = self._client.clcheck_client_start
        answer = start((ctypes.c_char_p * len(words))(*words), ctypes.c_size_t(len(words)))
        # They are set already, but Python has a copy of the environment.
        os.environ.update(_read(answer)["variables"])

    def take(self, telling: str, **more: Any) -> News:
        answer = self._ask(request="take", telling=telling, **more)
        news = News([Finding(**fields) for fields in answer["findings"]], answer["text"], answer["fails"])
        for finding in news.findings:
            key = finding.test, finding.site
            first = self.findings.get(key)
            self.findings[key] = dataclasses.replace(first, count=first.count + finding.count) if first else finding
        return news

    def end(self, **request: Any) -> tuple[str, int]:
        """Gives the closing text, and 1 for an error that failed no test or 2 if clcheck could not do its job."""
        answer = self._ask(request="end", **request)
        return answer["text"], answer["status"]

    def _ask(self, **request: Any) -> Any:
        line = json.dumps(request, ensure_ascii=False).encode(errors="replace")
        return _read(self._client.clcheck_client_ask(line))


current: Session | None = None


def start(options: Sequence[str], command: Sequence[str]) -> Session:
    """The layer joins a session once, so a second start gets the first one's."""
    global current
    if current is None:
        current = Session(options, command)
    elif current.options != list(options):
        raise Error("this process is being checked already, with other options")
    return current


def is_under_fix() -> bool:
    return "CLCHECK_SESSION_EDITS" in os.environ


def _load_client() -> ctypes.CDLL:
    path = _installation.find_client()
    if path is None:
        raise Error(_installation.why_missing())
    try:
        client = ctypes.CDLL(str(path))
    except OSError as error:
        raise Error(f"cannot load clcheck into this interpreter: {error}") from None
    client.clcheck_client_start.restype = client.clcheck_client_ask.restype = ctypes.c_char_p
    return client


def _read(line: bytes) -> Any:
    answer = json.loads(line)
    if "error" in answer:
        raise Error(answer["error"])
    return answer
