// no findings
// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size
__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global const int *values, __global int *out, __global int *shared)
{
    __local int tile[8], sums[2];
    int l = get_local_id(0), g = get_global_id(0), lane = get_sub_group_local_id();
    tile[l] = values[g];
    for (int half_size = 2; half_size > 0; half_size /= 2) {
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < half_size)
            tile[l] += tile[l + half_size];
    }
    if (lane == 0)
        sums[get_sub_group_id()] = tile[l];
    shared[g] = l;
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    int neighbour = shared[g ^ 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[g] = sums[0] + sums[1] + neighbour;
}
