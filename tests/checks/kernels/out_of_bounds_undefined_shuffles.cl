// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative cl_khr_subgroup_ballot cl_khr_subgroup_rotate
int neighbour(int value)
{
    return sub_group_shuffle(value, get_sub_group_local_id() + 1);  // error: out-of-bounds/work-item "work-item 4"
}

int next_or_zero(int next)
{
    return get_sub_group_local_id() < 3 ? next : 0;
}

__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global int *out, __global int *out_dropped, __global int *out_masked, __global int *out_next,
                   __global int *out_shuffled, __global int *out_broadcast)
{
    int g = get_global_id(0), lane = get_sub_group_local_id(), keep = lane == 3 ? 0 : -1;
    int next = sub_group_shuffle_down(g, 1), sum = g + next;
    out_dropped[g] = (next & keep) + (next | ~keep) + next * (lane < 3) + bitselect(0, next, keep) + next_or_zero(sum);
    int2 pair = (int2)(next, g);
    out_dropped[g] = pair.y;
    int beyond = sub_group_non_uniform_broadcast(g, 4);
    out_dropped[g] = get_sub_group_size() > 4 ? beyond : sub_group_rotate(g, -1);
    out_masked[g] = sub_group_shuffle_up(g, 1) & keep;      // error: out-of-bounds/work-item "work-item -1"
    out_next[g] = neighbour(g);  // triggers: 5
    out[g] = sub_group_non_uniform_broadcast(g, 3 - lane);  // error: barrier-divergence/arguments-differ
    out[g] = sub_group_rotate(g, lane);                     // error: barrier-divergence/arguments-differ
    if (lane < 2) {
        out[g] = sub_group_shuffle_xor(g, 1);
        out_shuffled[g] = sub_group_shuffle(g, lane + 2);   // error: out-of-bounds/work-item "does not take part"
        out_broadcast[g] = sub_group_non_uniform_broadcast(g, 3);   // error: out-of-bounds/work-item "does not take part"
    }
}
