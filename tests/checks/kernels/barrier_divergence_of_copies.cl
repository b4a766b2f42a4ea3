__kernel void test(__global const int *a, __global int *out)
{
    __local int first[8], second[8];
    event_t e = 0;
    if (get_local_id(0) == 0)
        e = async_work_group_copy(first, a, 8, 0);  // error: barrier-divergence "`async_work_group_copy`"
    if (a[get_group_id(0)] >= 0)
        e = async_work_group_copy(second, a, 8, e);
    wait_group_events(1, &e);
    out[get_global_id(0)] = second[7 - get_local_id(0)];
}
