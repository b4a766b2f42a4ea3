// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size cl_khr_subgroup_clustered_reduce
__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global int *out)
{
    int g = get_global_id(0);
    int sum = sub_group_clustered_reduce_add(g, 2) + sub_group_clustered_reduce_max(g, 4);
    out[g] = sum + sub_group_clustered_reduce_add(g, 8);    // error: out-of-bounds/work-item "clusters of 8 in sub-groups of 4"
}
