// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative
__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global int *out_a, __global int *out_b, __global int *out_c, __global int *out_d, __global int *out_e)
{
    int g = get_global_id(0), lane = get_sub_group_local_id();
    out_a[g] = max(sub_group_shuffle_up(g, 1), lane ? 0 : INT_MAX); // warning: out-of-bounds/work-item
    out_b[g] = (sub_group_shuffle_up(g, 1) << 16) & 0xffff;         // warning: out-of-bounds/work-item
    int before = sub_group_shuffle_up(g, 1);                        // warning: out-of-bounds/work-item
    out_c[g] = before ^ ((before ^ g) & (lane ? 0 : -1));
    out_d[g] = (lane == 1) | (sub_group_shuffle_up(g, 1) != g);     // error: out-of-bounds/work-item
    out_e[g] = sub_group_shuffle_up(g, 1);                          // error: out-of-bounds/work-item
    if (lane == 1)
        out_e[g] = 0;
}
