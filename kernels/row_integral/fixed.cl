// Running sum along each row. The width gives the position; the steps, in elements, only give addresses.
__kernel void row_integral(__global const uchar* image, __global int* sums, int image_step, int sums_step, int pixels,
                           int width) {
    const int id = get_global_id(0);
    if (id >= pixels) {
        return;
    }
    const int x = id % width;
    const int y = id / width;
    int sum = 0;
    for (int i = 0; i <= x; ++i) {
        sum += image[y * image_step + i];
    }
    sums[y * sums_step + x] = sum;
}
