"""Finds the compiled part of clcheck."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

CLIENT = Path("lib", "clcheck", "libclcheck-client.so")


def prefixes() -> list[Path]:
    """Where it may be, the first choice first: as CLCHECK_PROGRAM says, or else around this package or on PATH."""
    chosen = os.environ.get("CLCHECK_PROGRAM")
    program = shutil.which(chosen or "clcheck")
    of_program = [Path(program).resolve().parent.parent] if program else []
    return of_program if chosen else [*Path(__file__).resolve().parents, *of_program]


def find_client() -> Path | None:
    return next((prefix / CLIENT for prefix in prefixes() if (prefix / CLIENT).is_file()), None)


def find_program() -> Path | str:
    client = find_client()
    return client.parents[2] / "bin" / "clcheck" if client else "clcheck"


def why_missing() -> str:
    chosen = os.environ.get("CLCHECK_PROGRAM")
    if program := shutil.which(chosen or "clcheck"):
        return f"{program} is too old for the Python package, or incomplete: it has no {CLIENT}"
    if chosen:
        return f"CLCHECK_PROGRAM is {chosen}, which is no program"
    return (
        "the program clcheck is not installed with this Python package, nor on PATH; "
        "install it, or set CLCHECK_PROGRAM to its path"
    )
