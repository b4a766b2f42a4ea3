// Horizontal gradient of two YUV images, meant to saturate at 255. It needs exactly one work-item per pixel.
__kernel void yuv_gradient(__global const uchar* left_y, __global const uchar* left_u, __global const uchar* left_v,
                           __global const uchar* right_y, __global const uchar* right_u, __global const uchar* right_v,
                           __global uchar* left, __global uchar* right, int width) {
    const uint i = get_global_id(0);
    const uchar unused = right_y[i] - right_y[i + 1];
    const uint j = i % width == width - 1 ? i - 1 : i + 1;
    left[i] = abs_diff(left_y[i], left_y[j]) + abs_diff(left_u[i], left_u[j]) + abs_diff(left_v[i], left_v[j]);
    if (left[i] > 255) {
        left[i] = 255;
    }
    right[i] = abs_diff(right_y[i], right_y[j]) + abs_diff(right_u[i], right_u[j]) + abs_diff(right_v[i], right_v[j]);
}
