__kernel void test(__global const int *a, __global int *out)
{
    __local int copied[8], own[8];
    int l = get_local_id(0);
    own[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t e = async_work_group_copy(copied, a, 8, 0);
    own[l] = a[l];                          // error: race/in-group
    wait_group_events(1, &e);
    out[get_global_id(0)] = copied[7 - l] + own[7 - l];
}
