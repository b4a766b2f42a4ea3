// no findings
// options: -cl-std=CL3.0
// needs: __opencl_c_atomic_order_acq_rel
__kernel void test(__global atomic_int *counts, __global int *out)
{
    __local atomic_uint total;
    int g = get_global_id(0);
    if (get_local_linear_id() == 0)
        atomic_init(&total, 0);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add_explicit(&total, 2, memory_order_relaxed, memory_scope_work_group);
    atomic_fetch_max_explicit(counts + get_group_id(0), g, memory_order_relaxed, memory_scope_work_group);
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    out[g] = atomic_load_explicit(&total, memory_order_relaxed, memory_scope_work_group);
}
