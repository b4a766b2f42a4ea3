int levelOf(int byte) {
    return byte / 16;
}

kernel void values(
#ifdef FIXED
    global const uchar* packed_pixels,
#else
    global const char* packed_pixels,  // cause: "the kernel has `char` for `packed_pixels`" "with `uchar` elements"
#endif
    global const int* weights, global int* out) {
    const int id = get_global_id(0);
    int counts[16] = {0};
    const int level = levelOf(packed_pixels[id]);
    counts[level] += 1;
    const int mean = 100 / counts[level];
#ifdef FIXED
    int total = 0;
#else
    short total = 0;  // cause: "too narrow for what is gathered in `total`" "wider type"
#endif
    for (int k = 0; k < 16; ++k) {
        total += weights[k] * 1000;
    }
    out[id] = mean + total;
}
