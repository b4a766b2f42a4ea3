// no findings
__kernel void test(__global const int *a, __global int *out, int n)
{
    __local int tiles[2][8];
    int l = get_local_id(0), sum = 0, waited = 0;
    event_t events[2];
    events[0] = async_work_group_copy(tiles[0], a, 4, 0);
    events[1] = async_work_group_copy(tiles[0] + 4, a + 4, 4, events[0]);
    wait_group_events(2, &events[waited++]);
    for (int round = 0; round < 5 * n; round++) {
        event_t next = async_work_group_copy(tiles[~round & 1], a + round % 8, 8, 0);
        sum += tiles[round & 1][7 - l];
        wait_group_events(1, &next);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    tiles[0][l] = sum + waited;
    barrier(CLK_LOCAL_MEM_FENCE);
    events[0] = async_work_group_copy(out + 8 * get_group_id(0), tiles[0], 8, 0);
    sum = tiles[0][7 - l];
    wait_group_events(1, events);
    out[get_global_id(0)] += sum;
}
