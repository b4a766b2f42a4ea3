// The forum's second change declares the planes uchar. That fixes the sign, and leaves the arrays and the border.
__kernel void oil_painting(__global const uchar* red, __global const uchar* green, __global const uchar* blue,
                           __global uchar* out_red, __global uchar* out_green, __global uchar* out_blue) {
    const int row = get_global_id(0);
    const int column = get_global_id(1);
    const int width = get_global_size(1);
    int counts[256];
    int sums_red[256];
    int sums_green[256];
    int sums_blue[256];
    int best_count = 0;
    int best_level = 0;
    for (int y = row; y < row + 4; ++y) {
        for (int x = column; x < column + 4; ++x) {
            const int i = y * width + x;
            const int level = (red[i] + green[i] + blue[i]) / 3 * 70 / 255;
            counts[level]++;
            sums_red[level] += red[i];
            sums_green[level] += green[i];
            sums_blue[level] += blue[i];
            if (counts[level] > best_count) {
                best_count = counts[level];
                best_level = level;
            }
        }
    }
    const int pixel = row * width + column;
    out_red[pixel] = clamp(sums_red[best_level] / best_count, 0, 255);
    out_green[pixel] = clamp(sums_green[best_level] / best_count, 0, 255);
    out_blue[pixel] = clamp(sums_blue[best_level] / best_count, 0, 255);
}
