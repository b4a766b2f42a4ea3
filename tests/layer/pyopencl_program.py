"""Sums with pyopencl's own reduction, which includes headers, and then runs an unguarded kernel."""

import os

import numpy
import pyopencl
import pyopencl.array

SOURCE = """
kernel void twice(global int* data) {
    data[get_global_id(0)] = 2 * get_global_id(0);
}
"""

context = pyopencl.create_some_context(interactive=False)
context.cache_dir = os.environ["PROGRAM_CACHE"]
queue = pyopencl.CommandQueue(context)
numbers = pyopencl.array.to_device(queue, numpy.arange(1000, dtype=numpy.int32))
print(pyopencl.array.sum(numbers).get())

program = pyopencl.Program(context, SOURCE).build()
program.twice(queue, (1024,), (64,), numbers.data)
print(numbers.get()[-1])
