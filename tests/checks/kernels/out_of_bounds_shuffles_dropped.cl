// no findings
// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative
__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global int *values, __global int *out_heads, __global int *out_replaced, __global int *out_sums)
{
    int g = get_global_id(0), lane = get_sub_group_local_id(), own = values[g];
    int before = sub_group_shuffle_up(own, 1);
    bool differs = before != own;
    int heads = (lane == 0) | (before != own);
    heads += (differs | !lane) + (before != own || lane == 0) + (before == own && lane > 0);
    out_heads[g] = heads + ((before & 3) | (lane ? 0 : 3)) + ((before & 3) & (lane ? 3 : 4));
    out_replaced[g] = before;
    if (lane == 0)
        out_replaced[g] = 0;
    int sum = own, scan = own;
    for (int distance = 1; distance < 4; distance *= 2) {
        sum += sub_group_shuffle_down(sum, distance);
        int earlier = sub_group_shuffle_up(scan, distance);
        scan += lane >= distance ? earlier : 0;
    }
    out_sums[g] = sub_group_broadcast(sum, 0) + sub_group_shuffle(sum, 0) + scan +
                  sub_group_scan_exclusive_add(sub_group_shuffle_down(own, 1));
}
