// Each work-item clears one bin, which is enough only in a group of 256.
__kernel void histogram(__global const uchar* pixels, __global uint* bins, int count) {
    __local uint group_bins[256];
    const int lane = get_local_id(0);
    const int size = get_local_size(0);
    group_bins[lane] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        atomic_inc(&group_bins[pixels[i]]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = lane; bin < 256; bin += size) {
        atomic_add(&bins[bin], group_bins[bin]);
    }
}
