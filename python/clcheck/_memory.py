"""Lays expected values out like the memory that the actual ones lie in, since only that can be traced to a buffer."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

Array = NDArray[Any]

OPENCL_TYPES = {
    np.dtype(code): name
    for code, name in zip(
        ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"),
        (b"char", b"uchar", b"short", b"ushort", b"int", b"uint", b"long", b"ulong", b"half", b"float", b"double"),
    )
}


def as_real_numbers(actual: Array, expected: Array) -> tuple[Array, Array]:
    """Gives both in types that OpenCL has, or as structs. `actual` stays a view of its memory."""
    if actual.dtype.kind == "c":
        actual = as_strided(actual.real, (*actual.shape, 2), (*actual.strides, actual.itemsize // 2))
        expected = np.stack([expected.real, expected.imag], axis=-1)
    elif actual.dtype.kind == "b":
        actual = actual.view(np.uint8)
    if actual.dtype.names:
        return actual, expected
    if actual.dtype not in OPENCL_TYPES:
        raise TypeError(f"OpenCL has no type for data of type {actual.dtype}")
    if expected.dtype.kind == "c":
        if expected.imag.any():
            raise TypeError("the expected values are complex, but the actual ones are real")
        expected = expected.real
    if is_long(actual):
        with np.errstate(all="ignore"):
            converted = expected.astype(actual.dtype)
        if (converted.astype(np.longdouble) == expected.astype(np.longdouble)).all():
            return actual, converted
    common = np.promote_types(actual.dtype, expected.dtype)
    return actual, expected.astype(common if common in OPENCL_TYPES else np.float64, copy=False)


def blocks_around(view: Array) -> Iterator[Array]:
    """The contiguous arrays that hold all of the view: itself in the order of memory, and the one it was cut from."""
    own = _in_memory_order(view)
    if own.flags.c_contiguous:
        yield own
    root = _in_memory_order(root_of(view))
    distances = (root.nbytes, address_of(view) - address_of(root), *view.strides)
    if root.flags.c_contiguous and root.nbytes > view.nbytes and not any(size % view.itemsize for size in distances):
        whole = root.reshape(-1).view(np.uint8).view(view.dtype)
        parts = root.itemsize // view.itemsize
        yield whole.reshape(root.shape + (parts,) * (parts > 1)) if root.itemsize % view.itemsize == 0 else whole


def root_of(view: Array) -> Array:
    root = base = view
    while base is not None:
        root = base if isinstance(base, np.ndarray) else root
        base = getattr(base, "base", None)  # type: ignore[assignment]
    return np.asarray(root)


def is_long(array: Array) -> bool:
    """A double would round such integers."""
    return array.dtype.kind in "iu" and array.itemsize == 8


def overlay(block: Array, view: Array, values: Array) -> Array:
    """A copy of the block with the values in place of the view's."""
    # A copy of structs by NumPy need not keep their padding.
    copy = np.frombuffer(bytearray(block.tobytes()), block.dtype)
    copy = copy if block.dtype.names else copy.astype(values.dtype, copy=False)
    first = (address_of(view) - address_of(block)) // view.itemsize
    strides = [stride // view.itemsize * copy.itemsize for stride in view.strides]
    as_strided(copy[first:], view.shape, strides)[...] = values
    return copy


def address_of(array: Array) -> int:
    return array.ctypes.data


def _in_memory_order(view: Array) -> Array:
    if view.flags.c_contiguous:
        return view
    forwards = view[tuple(slice(None, None, -1 if stride < 0 else 1) for stride in view.strides)]
    return forwards.transpose(sorted(range(view.ndim), key=lambda axis: -forwards.strides[axis]))
