// Each work-group sums its part of the values in a tree. The group size is a power of two.
__kernel void sum_groups(__global const int* values, __global int* sums, __local int* tree, int count) {
    const int id = get_global_id(0);
    const int lane = get_local_id(0);
    tree[lane] = id < count ? values[id] : 0;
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
