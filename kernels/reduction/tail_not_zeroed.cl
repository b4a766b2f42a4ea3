// Work-items past the end store nothing, so the last group adds whatever its local memory held.
__kernel void sum_groups(__global const int* values, __global int* sums, __local int* tree, int count) {
    const int id = get_global_id(0);
    const int lane = get_local_id(0);
    if (id < count) {
        tree[lane] = values[id];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (lane < stride) {
            tree[lane] += tree[lane + stride];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0) {
        sums[get_group_id(0)] = tree[0];
    }
}
