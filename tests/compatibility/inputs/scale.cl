kernel void scale(global const int* src, global int* dst, int factor, int n) {
    const int i = get_global_id(0);
    if (i < n) {
        dst[i] = src[i] % 1000 * factor;
    }
}
