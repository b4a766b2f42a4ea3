// Reads past the last pixel, and races on `brightest`.
kernel void blur(global const uchar* src, global uchar* dst, global int* brightest, global uchar* sums, int width) {
    const int i = get_global_id(1) * width + get_global_id(0);
    const int sum = src[i] + src[i + 1];
    dst[i] = sum / 2;
    sums[i] = sum;  // clcheck: ignore truncation
    *brightest = max(*brightest, sum);
}
