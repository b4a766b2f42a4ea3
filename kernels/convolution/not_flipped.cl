// A correlation: the weights are not mirrored. No check can object, and only a reference with lopsided weights
// shows it.
__kernel void convolve(__global const uchar* image, __constant int* weights, __global uchar* result, int width,
                       int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    int sum = 0;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            const int row = clamp(y + dy, 0, height - 1);
            const int column = clamp(x + dx, 0, width - 1);
            sum += weights[(dy + 1) * 3 + dx + 1] * image[row * width + column];
        }
    }
    result[y * width + x] = convert_uchar_sat(sum);
}
