// no findings
// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size __opencl_c_work_group_collective_functions
__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global int *values, __global int *out)
{
    int l = get_local_id(0), g = get_global_id(0), sum = 0;
    // The analysis cannot tell that the group stays together.
    if (g / 8 == 1)
        return;
    const int own = values[g], before = work_group_scan_exclusive_add(own), last = work_group_broadcast(before, 7);
    while (work_group_any(sum < l))
        sum += 1 + sub_group_broadcast(own, sum % 4);
    values[g] = sum;
    out[g] = before + 100 * last + (g / 8 == 0 ? sub_group_reduce_max(own) : 0);
}
