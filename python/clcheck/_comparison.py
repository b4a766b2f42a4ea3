"""Two arrays that should agree, and how they are handed to the layer."""

from __future__ import annotations

import ctypes
import os
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _layer, _session
from ._memory import OPENCL_TYPES, Array, address_of, as_real_numbers, blocks_around, is_long, overlay

ALLCLOSE_RTOL, ALLCLOSE_ATOL = 1e-5, 1e-8
NUMBERS_AND_LISTS = np.generic, int, float, complex, list, tuple


def is_device_array(value: Any) -> bool:
    return any(kind.__module__ == "pyopencl.array" and kind.__name__ == "Array" for kind in type(value).__mro__)


class _MadeByHost(np.ndarray):  # type: ignore[type-arg]
    """It may lie where a read once put the same values, and the layer would then take it for that read."""


def as_made_by_host(array: Array) -> Array:
    return array.view(_MadeByHost) if type(array) is np.ndarray else array


def on_host(value: Any) -> Array:
    if is_device_array(value):
        value = value.get() if value.flags.forc or not value.size else _read_with_gaps(value)
    array: Array = np.asanyarray(value)
    return as_made_by_host(array) if isinstance(value, NUMBERS_AND_LISTS) else array


def _read_with_gaps(view: Any) -> Array:
    """pyopencl reads only contiguous arrays."""
    reaches = [(side - 1) * stride for side, stride in zip(view.shape, view.strides)]
    low, size = sum(min(reach, 0) for reach in reaches), sum(map(abs, reaches)) + view.dtype.itemsize
    span = sys.modules["pyopencl.array"].Array(
        view.queue, (size,), np.uint8, data=view.base_data, offset=view.offset + low, events=view.events
    )
    return np.ndarray(view.shape, view.dtype, span.get(), -low, view.strides)


def is_from_buffer(view: Array) -> bool:
    """Whether a read or a map has filled its memory, which has not changed since."""
    if isinstance(view, _MadeByHost) or not view.size or view.dtype.hasobject:
        return False
    blocks = (block.reshape(-1).view(np.uint8) for block in blocks_around(np.atleast_1d(np.asarray(view))))
    return any(Comparison(block, block).is_known_to_layer() for block in blocks)


@dataclass
class Comparison:
    """They agree where |first - second| <= atol + rtol * |second|, or if `ulp` is given, within that."""

    first: Array
    second: Array
    rtol: float = 0
    atol: float = 0
    ulp: int = 0

    @classmethod
    def of_expectation(cls, actual: Any, expected: Any, rtol: float | None, atol: float | None) -> Comparison:
        """Raises an error that says what is wrong with the arguments."""
        actual, expected = on_host(actual), on_host(expected)
        for name, side in ("actual", actual), ("expected", expected):
            if side.dtype.kind not in "biufc" and not side.dtype.names:
                raise TypeError(f"`{name}` must be a NumPy or pyopencl array of numbers, but its type is {side.dtype}")
        if (actual.dtype.names or expected.dtype.names) and actual.dtype != expected.dtype:
            raise TypeError(f"`actual` has the type {actual.dtype}, but `expected` has {expected.dtype}")
        if not _can_broadcast(expected, actual):
            raise ValueError(f"`actual` has the shape {actual.shape}, but `expected` has {expected.shape}")
        if any(np.ndim(limit) for limit in (rtol, atol)):  # type: ignore[arg-type]
            raise TypeError("`rtol` and `atol` must each be one number, which holds for all elements")
        if not all(limit is None or limit >= 0 for limit in (rtol, atol)):
            raise ValueError("`rtol` and `atol` must be 0 or more")
        if rtol is None and atol is None and actual.dtype.kind in "biu":
            return cls(actual, expected)
        return cls(actual, expected, ALLCLOSE_RTOL if rtol is None else rtol, ALLCLOSE_ATOL if atol is None else atol)

    def holds(self) -> bool:
        return bool(self._agreement(self.first, self.second).all())

    def count_as_met(self) -> None:
        """`fix` accepts no run that meets no expectation. Before any OpenCL call, the layer would object."""
        if _layer.activity() > 0:
            data: Array = np.zeros(1, np.uint8)
            # The layer then knows that these NaNs or infinities are meant.
            if self.first.dtype.kind in "fc" and not np.isfinite(self.first).all():
                data = np.ascontiguousarray(self.first).reshape(-1).view(np.uint8)
            self._ask(data, data, "", 0, 0)

    def report(self, file: str, line: int) -> bool:
        """Makes a finding of the first side, wherever it came from. False if the layer is not at work."""
        actual, expected = self._sides(is_swapped=False)
        if self._report_on_buffer(actual, expected, file, line):
            return True
        block = np.ascontiguousarray(actual)
        return self._ask(block, overlay(block, block, expected), file, line, 0) == _layer.DIFFERS

    def is_known_to_layer(self) -> bool:
        return self._ask(self.first, self.second, "", 0, _layer.ONLY_BUFFERS) != _layer.NOT_COMPARED

    def explain(self, file: str, line: int) -> int:
        """Makes a finding of each side that came from a buffer and is wrong, and gives their number."""
        count = 0
        for is_swapped, (actual, expected) in enumerate([(self.first, self.second), (self.second, self.first)]):
            if _can_broadcast(expected, np.atleast_1d(actual)) and is_from_buffer(actual):
                count += self._report_on_buffer(*self._sides(bool(is_swapped)), file, line)
                # Otherwise the layer would count the second as a repeat of the first.
                if _session.current is not None:
                    _session.current.look()
        return count

    def _agreement(self, first: Array, second: Array) -> Array:
        if first.dtype.names:
            fields = [self._agreement(first[name], second[name]) for name in first.dtype.names if "padding" not in name]
            return np.all([field.reshape(*first.shape, -1).all(axis=-1) for field in fields], axis=0)  # type: ignore
        if (is_long(first) or is_long(second)) and "c" not in (first.dtype.kind, second.dtype.kind):
            first, second = first.astype(np.longdouble), second.astype(np.longdouble)
        with np.errstate(all="ignore"):
            close = np.isclose(first, second, self.rtol, self.atol, equal_nan=True)
        return np.asarray(np.ma.filled(close, True))  # type: ignore[no-untyped-call]

    def _sides(self, is_swapped: bool) -> tuple[Array, Array]:
        given, other = (self.second, self.first) if is_swapped else (self.first, self.second)
        actual, expected = np.atleast_1d(np.asarray(given)), np.asarray(other)
        if expected.dtype.kind == "O":
            expected = expected.astype(complex if actual.dtype.kind == "c" else float)
        if not all(side.dtype.kind in "biufc" or side.dtype.names for side in (actual, expected)):
            raise TypeError("only numbers can be compared")
        is_masked = isinstance(given, np.ma.MaskedArray) or isinstance(other, np.ma.MaskedArray)
        # Here the layer's limit is not quite NumPy's, and it must blame nothing that NumPy accepts.
        if is_masked or (self.rtol and (is_swapped or actual.dtype.kind == "c") and not actual.dtype.names):
            expected = np.where(self._agreement(self.first, self.second), actual, expected)
        return as_real_numbers(actual, np.broadcast_to(expected, actual.shape))

    def _report_on_buffer(self, actual: Array, expected: Array, file: str, line: int) -> bool:
        for block in blocks_around(actual):
            answer = self._ask(block, overlay(block, actual, expected), file, line, _layer.ONLY_BUFFERS)
            if answer != _layer.NOT_COMPARED:
                return answer == _layer.DIFFERS
        return False

    def _ask(self, actual: Array, expected: Array, file: str, line: int, flags: int) -> int:
        limits = _layer.HAS_ULP if self.ulp else _layer.HAS_ABS | _layer.HAS_REL | _layer.ADDS_LIMITS
        dimensions = 0 if actual.dtype.names else actual.ndim
        return _layer.expect(
            _layer.Expectation(
                actual=address_of(actual),
                expected=address_of(expected),
                bytes=actual.nbytes,
                type=OPENCL_TYPES.get(actual.dtype),
                expected_type=None if expected.dtype == actual.dtype else OPENCL_TYPES[expected.dtype],
                shape=(ctypes.c_size_t * dimensions)(*actual.shape) if dimensions else None,
                dimensions=dimensions,
                abs=self.atol,
                rel=self.rtol,
                ulp=self.ulp,
                flags=flags | limits,
                line=line,
                file=os.fsencode(os.path.abspath(file)) if file else None,
            )
        )


def _can_broadcast(small: Array, large: Array) -> bool:
    sides = zip(reversed(small.shape), reversed(large.shape))
    return small.ndim <= large.ndim and all(side in (1, other) for side, other in sides)
