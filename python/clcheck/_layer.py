"""The layer's functions for expectations, as <clcheck/expect.h> declares them."""

from __future__ import annotations

import ctypes
import os

HAS_ABS, HAS_REL, HAS_ULP, ADDS_LIMITS, ONLY_BUFFERS = 1, 2, 4, 8, 16
NOT_COMPARED, AS_EXPECTED, DIFFERS = 0, 1, 2


class Expectation(ctypes.Structure):
    _fields_ = [
        ("size", ctypes.c_size_t),
        ("actual", ctypes.c_void_p),
        ("expected", ctypes.c_void_p),
        ("bytes", ctypes.c_size_t),
        ("type", ctypes.c_char_p),
        ("expected_type", ctypes.c_char_p),
        ("shape", ctypes.POINTER(ctypes.c_size_t)),
        ("dimensions", ctypes.c_size_t),
        ("abs", ctypes.c_double),
        ("rel", ctypes.c_double),
        ("ulp", ctypes.c_size_t),
        ("flags", ctypes.c_uint),
        ("line", ctypes.c_uint),
        ("file", ctypes.c_char_p),
    ]


def _load() -> ctypes.CDLL | None:
    path = os.environ.get("CLCHECK_SESSION_LAYER")
    try:
        return ctypes.CDLL(path) if path else None
    except OSError:
        return None


def keep_lineages() -> None:
    if keep := getattr(_load(), "clcheck_layer_keep_lineages", None):
        keep()


_marks = 0


def mark_reads() -> int:
    global _marks
    mark = getattr(_load(), "clcheck_layer_mark_reads", None)
    if mark is None:
        return 0
    _marks += 1
    mark.restype = ctypes.c_uint64
    return int(mark())


def activity() -> int:
    """Grows with each launch and transfer, since they take their numbers from the same counter as the marks."""
    return mark_reads() - _marks


def forget_reads(since: int) -> None:
    if forget := getattr(_load(), "clcheck_layer_forget_reads", None):
        forget(ctypes.c_uint64(since))


def expect(expectation: Expectation) -> int:
    expectation.size = ctypes.sizeof(expectation)
    function = getattr(_load(), "clcheck_layer_expect", None)
    return int(function(ctypes.byref(expectation))) if function else NOT_COMPARED
