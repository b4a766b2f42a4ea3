__kernel void test(__global const int *a, __global int *out)
{
    __local int first[8], second[8];
    int l = get_local_id(0);
    event_t one = async_work_group_copy(first, a, 8, 0);
    event_t other = async_work_group_copy(second, a + 8, 8, 0);     // error: race/copy-pending "on line 9"
    wait_group_events(1, &one);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = first[7 - l] + second[7 - l];  // with: 6
    wait_group_events(1, &other);  // with: 6
}
