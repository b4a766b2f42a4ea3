// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative
__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global int *out_a, __global int *out_b, __global int *out_c, __global int *out_d)
{
    int g = get_global_id(0), lane = get_sub_group_local_id();
    int sum = g + sub_group_shuffle_down(g, 2);                 // error: out-of-bounds/work-item "work-item 4"
    sum += sub_group_shuffle_down(sum, 2);
    if (lane == 0)
        out_a[g] = sum;
    int next = sub_group_shuffle_down(g, 1);                    // error: out-of-bounds/work-item
    out_b[g] = sub_group_broadcast(next, 3);
    out_c[g] = sub_group_reduce_add(sub_group_shuffle_up(g, 1));    // error: out-of-bounds/work-item "work-item -1"
    out_d[g] = sub_group_reduce_min(sub_group_shuffle_up(g, 1));    // warning: out-of-bounds/work-item
}
