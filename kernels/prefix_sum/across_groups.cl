// Scans in global memory with one work-item per value. A barrier only holds its own group, whatever its fence.
__kernel void prefix_sum(__global const int* values, __global int* sums, int count) {
    const int i = get_global_id(0);
    if (i < count) {
        sums[i] = values[i];
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int reach = 1; reach < count; reach *= 2) {
        const int earlier = i >= reach && i < count ? sums[i - reach] : 0;
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (i < count) {
            sums[i] += earlier;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
