// options: -cl-std=CL3.0
#define RELAXED memory_order_relaxed, memory_scope_work_group
__kernel void test(__global int *out)
{
    __local atomic_int early, fenced;
    if (get_local_id(0) == 0)
        atomic_init(&early, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        atomic_init(&early, 0);     // error: race/in-group "`early`"
        atomic_init(&fenced, 0);
    }
    atomic_fetch_add_explicit(&early, 1, RELAXED);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = atomic_fetch_add_explicit(&fenced, 1, RELAXED);
}
