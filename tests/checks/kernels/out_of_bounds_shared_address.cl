__kernel void test(__global int *out)
{
    __local int tile[8];
    __local ulong where;
    int l = get_local_id(0);
    if (l == 0)
        where = (ulong)tile;
    barrier(CLK_LOCAL_MEM_FENCE);
    ((__local int *)where)[l + 1] = l;  // error: out-of-bounds
    out[get_global_id(0)] = 0;
}
