// Inclusive prefix sum. One work-group scans block after block, and carries the total from each to the next.
__kernel void prefix_sum(__global const int* values, __global int* sums, __local int* block, int count) {
    const int lane = get_local_id(0);
    const int size = get_local_size(0);
    int carry = 0;
    for (int start = 0; start < count; start += size) {
        const int i = start + lane;
        block[lane] = i < count ? values[i] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int reach = 1; reach < size; reach *= 2) {
            const int earlier = lane >= reach ? block[lane - reach] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            block[lane] += earlier;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (i < count) {
            sums[i] = carry + block[lane];
        }
        carry += block[size - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
