__kernel void test(__global int *out)
{
    __local int total;
    if (get_local_id(0) == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&total);
#ifdef FIXED
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    barrier(CLK_GLOBAL_MEM_FENCE);  // cause: "this barrier lacks `CLK_LOCAL_MEM_FENCE`" "to its flags"
#endif
    out[get_global_id(0)] = total;
}
