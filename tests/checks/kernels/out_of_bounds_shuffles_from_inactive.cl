// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_khr_subgroup_shuffle cl_khr_subgroup_ballot
__kernel void test(__global int *out_pairs, __global int *out_halves, __global int *out_sums)
{
    int g = get_global_id(0), lane = get_sub_group_local_id();
    if (lane < 2)
        out_pairs[g] = sub_group_shuffle_xor(g, 1);
    if (lane < 3)
        out_halves[g] = sub_group_shuffle_xor(g, 2);    // error: out-of-bounds/work-item "does not take part"
    if (lane == 3)
        return;
    int sum = g;
    for (int distance = 2; distance > 0; distance /= 2)
        sum += sub_group_shuffle_xor(sum, distance);    // error: out-of-bounds/work-item "does not take part"
    if (lane == 0)
        out_sums[g] = sum;
}
