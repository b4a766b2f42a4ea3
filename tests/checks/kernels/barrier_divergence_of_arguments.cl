__kernel void test(__global const int *a)
{
    __local int tile[8], same[8], other[8];
    event_t e[2];
    e[0] = async_work_group_copy(tile, a + get_local_id(0), 8, 0);  // error: barrier-divergence/arguments-differ "argument 2"
    wait_group_events(1, e);  // with: 5
    e[0] = async_work_group_copy(same, a, 8, 0);  // with: 9
    e[1] = async_work_group_copy(other, a + get_group_id(0), 8, 0);  // with: 9
    wait_group_events(1 + (get_local_id(0) == 0), e);               // error: barrier-divergence/arguments-differ "argument 1"
}
