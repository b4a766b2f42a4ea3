// The last group to finish adds up what all have left.
__kernel void test(__global int *parts, __global int *done, __global int *late, __global int *out)
{
    if (get_local_id(0) != 0)
        return;
    parts[get_group_id(0)] = 5;             // warning: race/handshake
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    if (atomic_inc(done) == get_num_groups(0) - 1)
        *out = parts[0] + parts[1];
    *late = get_group_id(0);                // error: race/across-groups
}
