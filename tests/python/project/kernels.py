import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array

SOURCE = """
kernel void shift(global const float* in, global float* out, int by) {
    int i = get_global_id(0);
    out[i] = in[i + by];
}

kernel void twice(global const float* in, global float* out, int spoilt) {
    int i = get_global_id(0);
    out[i] = i == spoilt ? -1 : 2 * in[i];
}
"""

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
program = cl.Program(queue.context, SOURCE).build()


def launch(name, values, number):
    given = cl_array.to_device(queue, values)
    result = cl_array.empty_like(given)
    cl.Kernel(program, name)(queue, (values.nbytes // 4,), None, given.data, result.data, np.int32(number))
    return result


def shift(count, by):
    return launch("shift", np.arange(count, dtype=np.float32), by).get()


def twice(values, spoilt=-1):
    return launch("twice", values, spoilt)


def ask_for_absent_kernel():
    try:
        cl.Kernel(program, "absent")
    except cl.Error:
        pass
