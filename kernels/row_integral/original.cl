// Running sum along each row. Both steps count elements, and the source is taken to have no padding.
__kernel void row_integral(__global const uchar* image, __global int* sums, int image_step, int sums_step, int pixels) {
    const int id = get_global_id(0);
    if (id >= pixels) {
        return;
    }
    const int x = id % image_step;
    const int y = id / image_step;
    int sum = 0;
    for (int i = 0; i <= x; ++i) {
        sum += image[y * image_step + i];
    }
    sums[y * sums_step + x] = sum;
}
