// options: -cl-std=CL3.0
__kernel void test(__global int *out, __global atomic_int *count)
{
    __local int tile[8];
    int l = get_local_id(0);
    int slot = atomic_fetch_add_explicit(count, 1, memory_order_relaxed, memory_scope_device);
    tile[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[l] = l + 1;                        // error: race/in-group
    out[slot] = tile[7 - l];
}
