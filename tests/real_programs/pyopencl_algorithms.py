"""Compares pyopencl's reduction, scan and radix sort with NumPy."""

import numpy
import pyopencl
import pyopencl.array
from pyopencl.algorithm import RadixSort
from pyopencl.scan import InclusiveScanKernel

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
numbers = numpy.random.default_rng(1).integers(0, 1 << 12, 50_001, dtype=numpy.int32)
on_device = pyopencl.array.to_device(queue, numbers)

print("sum", pyopencl.array.sum(on_device).get() == numbers.sum())

scanned = InclusiveScanKernel(context, numpy.int32, "a+b", neutral="0")(on_device.copy())
print("scan", (scanned.get() == numbers.cumsum()).all())

sort = RadixSort(context, "int *keys", key_expr="keys[i]", sort_arg_names=["keys"])
(ordered,), _ = sort(on_device, key_bits=12)
print("sort", (ordered.get() == numpy.sort(numbers)).all())
