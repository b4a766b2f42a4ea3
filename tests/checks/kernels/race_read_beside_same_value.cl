__kernel void test(__global int *out, __global int *flags)
{
    __local int used, dropped;
    int g = get_global_id(0), l = get_local_id(0);
    if (l == 0)
        used = dropped = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 4) {
        used = 1;       // error: race "one value"
        dropped = 1;    // warning: race/same-value
    }
    // This puts the reads last on any device, and orders no local memory.
    barrier(CLK_GLOBAL_MEM_FENCE);
    int unused = l == 7 ? dropped : 0;
    out[g] = l == 7 ? used : 0;
    if (!flags[0])
        flags[0] = 1;   // warning: race
}
