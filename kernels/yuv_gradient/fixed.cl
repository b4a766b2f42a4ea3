// Horizontal gradient of two YUV images. The sum saturates before it is narrowed.
uchar gradient(__global const uchar* y, __global const uchar* u, __global const uchar* v, uint i, uint j) {
    return convert_uchar_sat(abs_diff(y[i], y[j]) + abs_diff(u[i], u[j]) + abs_diff(v[i], v[j]));
}

__kernel void yuv_gradient(__global const uchar* left_y, __global const uchar* left_u, __global const uchar* left_v,
                           __global const uchar* right_y, __global const uchar* right_u, __global const uchar* right_v,
                           __global uchar* left, __global uchar* right, int width, int height) {
    const uint i = get_global_id(0);
    if (i >= width * height) {
        return;
    }
    const uint j = i % width == width - 1 ? i - 1 : i + 1;
    left[i] = gradient(left_y, left_u, left_v, i, j);
    right[i] = gradient(right_y, right_u, right_v, i, j);
}
