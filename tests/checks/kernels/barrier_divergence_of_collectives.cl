// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size __opencl_c_work_group_collective_functions
int total(int value)
{
    return work_group_reduce_add(value);    // error: barrier-divergence/not-reached "`work_group_reduce_add`"
}

__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global const int *values, __global int *out)
{
    int l = get_local_id(0), g = get_global_id(0), sum = 0;
    if (l % 2 == 0)
        sum += sub_group_scan_inclusive_add(l);     // error: barrier-divergence/not-reached "of a sub-group"
    if (l == 0)
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);     // error: barrier-divergence/not-reached
    if (get_sub_group_id() == 0)
        sum += sub_group_reduce_add(l) + total(l);  // triggers: 5
    for (int i = 0; i < values[g]; i++)
        sum += sub_group_any(i > 2);                // error: barrier-divergence/not-reached
    out[g] = sum;
}
