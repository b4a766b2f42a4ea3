// options: -cl-std=CL3.0
// needs: __opencl_c_atomic_order_acq_rel __opencl_c_atomic_scope_device
#define IS_LAST(index, order, scope) (atomic_fetch_add_explicit(done + index, 1, order, scope) == index + 1)
#define FENCE(flags, scope) atomic_work_item_fence(flags, memory_order_acq_rel, scope)

// The counters start at their index. Each step would hand data on, but for one mistake.
__kernel void test(__global atomic_int *done, __global int *data, __global int *mates, __global int *out)
{
    int group = get_group_id(0);
    if (get_local_id(0) == 1)
        mates[group] = 1;                   // error: race/across-groups
    if (get_local_id(0) != 0)
        return;
    if (IS_LAST(0, memory_order_acq_rel, memory_scope_device))
        out[0] = mates[1 - group];
    data[group] = 1;                        // error: race/across-groups
    if (IS_LAST(1, memory_order_relaxed, memory_scope_device))
        out[1] = data[1 - group];
    data[2 + group] = 1;                    // error: race/across-groups
    if (IS_LAST(2, memory_order_release, memory_scope_device))
        out[2] = data[3 - group];
    data[4 + group] = 1;                    // error: race/across-groups
    FENCE(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
    if (IS_LAST(3, memory_order_relaxed, memory_scope_device)) {
        FENCE(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
        out[3] = data[5 - group];
    }
    data[6 + group] = 1;                    // error: race/across-groups
    FENCE(CLK_LOCAL_MEM_FENCE, memory_scope_device);
    if (IS_LAST(4, memory_order_acquire, memory_scope_device))
        out[4] = data[7 - group];
    bool is_last = IS_LAST(5, memory_order_acq_rel, memory_scope_device);
    data[8 + group] = 1;                    // error: race/across-groups
    if (is_last)
        out[5] = data[9 - group];
}
