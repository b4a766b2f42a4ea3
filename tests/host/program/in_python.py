"""Mistakes through pyopencl. The comments are those of stage.hpp."""

import os

import numpy as np
import pyopencl as cl

SOURCE = f"""
kernel void shift(global int* values, int by) {{
    const size_t i = get_global_id(0);
    // expect out-of-bounds/object: wrote element 64
    values[i + by] = {2 + 3};
}}
"""


def download(queue, buffer):
    target = np.zeros(64, np.int32)
    # expect ordering/commands: clEnqueueReadBuffer
    cl.enqueue_copy(queue, target, buffer)


def main():
    wanted = cl.device_type.GPU if os.environ.get("CLCHECK_TEST_DEVICE") == "gpu" else cl.device_type.CPU
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices() if device.type & wanted]
    context = cl.Context(devices[:1])
    first, second = cl.CommandQueue(context), cl.CommandQueue(context)
    # note: the buffer of `values` is created here, with 256 bytes
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.zeros(64, np.int32))
    shift = cl.Program(context, SOURCE).build().shift
    # note: the kernel is launched here
    shift(first, (64,), None, buffer, np.int32(1))
    first.finish()
    try:
        # expect api-misuse/failed-call: `by` is an `int` of 4 bytes, and 8 were passed
        shift(first, (64,), None, buffer, np.int64(1))
    except cl.Error:
        pass
    cl.enqueue_fill_buffer(first, buffer, np.int32(0), 0, 256)
    # note: called from `main`
    download(second, buffer)
    first.finish()


main()
