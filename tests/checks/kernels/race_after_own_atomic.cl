__kernel void test(__global int *out)
{
    __local int total;
    if (get_local_id(0) == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&total);                     // error: race/atomic-read "on line 9"
    if (get_local_id(0) == 0)
        out[get_group_id(0)] = total;
}
