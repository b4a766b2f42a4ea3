// The tests name the lines of this file by the comments on them. `add_one` wraps, as unwritten memory can hold anything.

kernel void add_one(global const int* src, global int* dst) {
    const size_t i = get_global_id(0);
    const int value = src == 0 ? 7 : src[i];  // load
    dst[i] = as_int(as_uint(value) + 1);      // store
}

kernel void reverse(global int* data, local int* tile) {
    const size_t i = get_local_id(0);
    tile[i] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[get_local_size(0) - 1 - i];
}

kernel void scale_red(read_only image2d_t image, sampler_t sampler, float gain, global int* dst) {
    const int x = get_global_id(0);
    dst[x] = gain * read_imageui(image, sampler, (int2)(x, 1)).x;  // pixel
}

kernel void hash(global int* state) {
    state[0] = state[0] * 1000003;  // clcheck: ignore overflow
}
