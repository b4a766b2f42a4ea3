__kernel void test(__global const int *a, __global int *out, __global int *out_more)
{
    __local int tile[8], results[8];
    int l = get_local_id(0), first = get_group_id(0) * 8;
    tile[l] = results[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t e = async_work_group_copy(tile, a + first, 8, 0);   // error: race "an async copy wrote"
    out[first + l] = tile[l];
    results[l] = l;                                             // error: race "an async copy read"
    e = async_work_group_copy(out_more + first, results, 8, e);
    wait_group_events(1, &e);
}
