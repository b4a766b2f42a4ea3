// options: -cl-std=CL3.0
// needs: __opencl_c_atomic_order_acq_rel __opencl_c_atomic_scope_device
__kernel void test(__global atomic_int *shared, __global atomic_int *own, __global atomic_int *mixed)
{
    atomic_fetch_add_explicit(shared, 1, memory_order_relaxed, memory_scope_work_group);    // error: race/atomic-scope
    atomic_fetch_add_explicit(own + get_group_id(0), 1, memory_order_relaxed, memory_scope_work_group);
    if (get_group_id(0) == 0)
        atomic_fetch_add_explicit(mixed, 1, memory_order_relaxed, memory_scope_work_group);
    atomic_fetch_add_explicit(mixed, 1, memory_order_relaxed, memory_scope_device);         // error: race/atomic-scope
}
