// All take the same arguments, and give the same bytes in whatever order their work-items run.

kernel void blend(global uint* dst, global const uint* src, constant uint* table, uint key) {
    const size_t i = get_global_id(0);
    dst[i] = src[i] * key + table[i % 64];
}

// The last bits depend on how the compiler has contracted and reordered it.
kernel void shade(global uint* dst, global const uint* src, constant uint* table, uint key) {
    const size_t i = get_global_id(0);
    const float x = (float)((src[i] ^ key) & 0xffffu) / 977.0f;
    const float y = (float)(table[i % 64] & 0xffu) + 1.5f;
    dst[i] = as_uint(x * y + x / y + sqrt(x + y) * 0.3f + (x + 0.1f) * (y - 0.7f) / 3.0f);
}

kernel void mirror(global uint* dst, global const uint* src, constant uint* table, uint key) {
    local uint tile[64];
    const size_t place = get_local_id(0);
    tile[place] = src[get_global_id(0)] + table[place];
    barrier(CLK_LOCAL_MEM_FENCE);
    dst[get_global_id(0)] = tile[63 - place] ^ key;
}

kernel void tally(global uint* dst, global const uint* src, constant uint* table, uint key) {
    const uint value = src[get_global_id(0)] ^ key;
    atomic_add(&dst[value % 61], value + table[0]);
}

// The faults of kernels are in its first two values: the stride should be 1 and the shift 0.
kernel void bump(global uint* dst, global const uint* src, constant uint* table, uint key) {
    const size_t i = get_global_id(0);
    dst[i * table[0] + table[1]] += src[i] + key;
}
