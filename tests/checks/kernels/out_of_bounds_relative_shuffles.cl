// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size cl_khr_subgroup_shuffle_relative
__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global int *out_differences, __global int *out_guarded, __global int *out_sums)
{
    int g = get_global_id(0), lane = get_sub_group_local_id(), sum = g;
    out_differences[g] = g - sub_group_shuffle_up(g, 1);    // error: out-of-bounds/work-item "work-item -1"
    int next = sub_group_shuffle_down(g, 1);
    out_guarded[g] = lane == 3 ? 0 : next;
    for (int distance = 2; distance > 0; distance /= 2)
        sum += sub_group_shuffle_down(sum, distance);
    if (lane == 0)
        out_sums[g] = sum;
}
