"""A small pyopencl library. Its tests know nothing of clcheck; run them with `pytest --clcheck`."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
from numpy.typing import NDArray

SOURCE = """
kernel void count(global const uchar* pixels, global int* bins, int bin_width) {
    atomic_inc(&bins[pixels[get_global_id(0)] / bin_width]);
}

kernel void accumulate(global const int* bins, global float* shares, int total) {
    int last = get_global_id(0);
    int sum = 0;
    for (int bin = 0; bin <= last; ++bin)
        sum += bins[bin];
    shares[last] = (float)sum / total;
}
"""


class Histogram:
    def __init__(self, queue: cl.CommandQueue, pixels: NDArray[np.uint8], bin_count: int) -> None:
        self._queue = queue
        self._program = cl.Program(queue.context, SOURCE).build()
        self._total = pixels.size
        self.bins = cl_array.zeros(queue, bin_count, np.int32)
        on_device = cl_array.to_device(queue, pixels)
        self._program.count(queue, (pixels.size,), None, on_device.data, self.bins.data, np.int32(256 // bin_count))

    def cumulative(self) -> cl_array.Array:
        """For each bin, the share of the pixels that lie in it or below it."""
        shares = cl_array.empty(self._queue, self.bins.shape, np.float32)
        self._program.accumulate(self._queue, shares.shape, None, self.bins.data, shares.data, np.int32(self._total))
        return shares
