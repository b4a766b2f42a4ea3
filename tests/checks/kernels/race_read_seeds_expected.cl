// options: -cl-std=CL3.0
// needs: __opencl_c_atomic_scope_device
__kernel void test(__global int *count, __global int *out)
{
    int old = count[0];
    while (!atomic_compare_exchange_strong_explicit((__global atomic_int *)count, &old, old + 1,    // warning: race/atomic-read
                                                    memory_order_relaxed, memory_order_relaxed, memory_scope_device))
        ;
    out[get_global_id(0)] = old;
}
