// Reads and writes the block in one step, so a work-item may see its neighbour's new value instead of the old one.
__kernel void prefix_sum(__global const int* values, __global int* sums, __local int* block, int count) {
    const int lane = get_local_id(0);
    const int size = get_local_size(0);
    int carry = 0;
    for (int start = 0; start < count; start += size) {
        const int i = start + lane;
        block[lane] = i < count ? values[i] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int reach = 1; reach < size; reach *= 2) {
            block[lane] += lane >= reach ? block[lane - reach] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (i < count) {
            sums[i] = carry + block[lane];
        }
        carry += block[size - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
