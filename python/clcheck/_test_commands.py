"""Commands that run one test again, and write no file."""

from __future__ import annotations

import os
import shlex
import shutil
import sys

import pytest

from . import _installation

# Those of pytest's own that a test may need in order to run at all, and whether they take a value.
_NEEDED = {"--noconftest": False, "--pyargs": False, "-p": True, "-c": True, "-o": True, "--override-ini": True,
           "--rootdir": True, "--confcutdir": True, "--import-mode": True}


class TestCommands:
    def __init__(self, item: pytest.Item) -> None:
        config = item.config
        main = getattr(config, "workerinput", {}).get("mainargv")
        program, *given = main or [sys.argv[0], *map(str, config.invocation_params.args)]
        is_script = os.path.basename(program) == "pytest"
        self._start = [_shortened(program)] if is_script else [_shortened(sys.executable), "-m", "pytest"]
        self._start += _needed_options(config, given)
        self._test = config.cwd_relative_nodeid(item.nodeid)

    def checking(self, options: list[str]) -> str:
        kept = ("--checks", "--strict", "--suppressions", "--loader")
        own = [f"--clcheck{option[1:]}" for option in options if option.startswith(kept)]
        return shlex.join([*self._start, "--clcheck", *own, self._test])

    def under(self, command: str) -> str:
        return shlex.join([_shortened(str(_installation.find_program())), command, "--", *self._start, self._test])


def _shortened(program: str) -> str:
    name = os.path.basename(program)
    return name if shutil.which(name) == program else program


def _needed_options(config: pytest.Config, given: list[str]) -> list[str]:
    """Also those that the project's conftest.py adds, such as for the choice of a device."""
    takes_value = dict(_NEEDED)
    for option in config._parser._anonymous.options:
        has_value = option.attrs().get("action", "store") in ("store", "append")
        takes_value.update(dict.fromkeys(option.names(), has_value))
    needed = []
    for index, word in enumerate(given):
        if word.partition("=")[0] in takes_value:
            needed += given[index: index + 1 + takes_value.get(word, False)]
    return needed
