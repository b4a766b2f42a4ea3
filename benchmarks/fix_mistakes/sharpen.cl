// Sharpens a picture, and the less so in rows that have strong detail already.
#define GROUP 16

__kernel void blur(__global const float* image, __global float* blurred, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float sum = 0.0f;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            const int row = clamp(y + dy, 0, height - 1);
            const int column = clamp(x + dx, 0, width - 1);
            sum += image[row * width + column];
        }
    }
    blurred[y * width + x] = sum / 9.0f;
}

// One group for each row.
__kernel void row_peaks(__global const float* image, __global const float* blurred, __global float* peaks, int width) {
    __local float best[GROUP];
    const int lane = get_local_id(0), y = get_group_id(0);
    float peak = 0.0f;
    for (int x = lane; x < width; x += GROUP) {
        peak = fmax(peak, fabs(image[y * width + x] - blurred[y * width + x]));
    }
    best[lane] = peak;
    for (int gap = GROUP / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < gap) best[lane] = fmax(best[lane], best[lane + gap]);
    }
    if (lane == 0) peaks[y] = best[0];
}

__kernel void sharpen(__global const float* image, __global const float* blurred, __global const float* peaks,
                      __global float* result, float gain, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    const int i = y * width + x;
    const float detail = (image[i] - blurred[i]) / (peaks[y] + 0.25f);
    result[i] = clamp(image[i] + gain * detail, 0.0f, 1.0f);
}
