// no findings
// options: -cl-std=CL3.0
// needs: __opencl_c_atomic_order_acq_rel __opencl_c_atomic_scope_device
#define COUNT(counter, order) atomic_fetch_add_explicit(counter, 1, order, memory_scope_device)
#define FENCE(order) atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, memory_scope_device)

// The counters start at their index. The last group to finish reads what the other has left.
__kernel void test(__global atomic_int *done, __global int *parts, __global int *fenced, __global int *pooled,
                   __global int *out)
{
    __local int is_last;
    int l = get_local_id(0), group = get_group_id(0);
    pooled[get_global_id(0)] = l;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (l == 0) {
        is_last = COUNT(done, memory_order_acq_rel) == 1;
        parts[group] = group + 1;
        if (COUNT(done + 1, memory_order_acq_rel) == 2)
            out[8] = parts[0]++ + parts[1]++;
        fenced[group] = group + 2;
        FENCE(memory_order_release);
        if (COUNT(done + 2, memory_order_relaxed) == 3) {
            FENCE(memory_order_acquire);
            out[9] = fenced[0] + fenced[1];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (is_last)
        out[l] = pooled[7 - l] + pooled[15 - l];
}
