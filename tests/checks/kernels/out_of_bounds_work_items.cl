// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size __opencl_c_work_group_collective_functions cl_khr_subgroup_shuffle
__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global int *out, int sixteen)
{
    int g = get_global_id(0), lane = get_sub_group_local_id(), sum = 0;
    sum += work_group_broadcast(g, get_local_size(0));  // error: out-of-bounds/work-item "work-item 8 of a group that has 8"
    sum += work_group_broadcast(g, 0, 1);               // error: out-of-bounds/work-item
    sum += sub_group_broadcast(g, sixteen);             // error: out-of-bounds/work-item "of a sub-group that has 4"
    sum += sub_group_shuffle_xor(g, 4);                 // error: out-of-bounds/work-item
    sum += work_group_broadcast(g, g % 2);              // error: barrier-divergence/arguments-differ
    sum += sub_group_broadcast(g, g % 2);               // error: barrier-divergence/arguments-differ "sub-group"
    int next = sub_group_shuffle(g, lane + 1);          // error: out-of-bounds/work-item "work-item 4"
    sum += next;
    int guarded = sub_group_shuffle(g, lane + 1);
    if (lane < 3)
        sum += guarded;
    int replaced = sub_group_shuffle(g, lane - 1);
    if (lane == 0)
        replaced = 0;
    sum += replaced + select(0, sub_group_shuffle(g, lane + 2), lane < 2);
    out[g] = sum + sub_group_broadcast(g, 3) + work_group_broadcast(g, 7, 0);
}
